using IndexSim.Core.Metrics;
using IndexSim.Reports.Documents;
using IndexSim.Studies;
using IndexSim.Studies.Sizing;
using IndexSim.Studies.Tuning;

namespace IndexSim.Reports.Views;

/// <summary>What limits an engine today, and why, in plain words.</summary>
internal sealed class DiagnosisText(CaseResult today)
{
    // Assumed: a resource that is busier than this makes requests queue.
    private const double Strained = 0.7;

    private readonly Diagnosis _diagnosis = today.Tuned!.Diagnosis;

    public IEnumerable<string> Sentences() =>
        today.IsFinished && today.Phase.Metrics.Count > 0
            ? new[] { Limit(), Stalls(), Reads(), Writes(), Wear(), Tables() }.OfType<string>()
            : [$"Today it cannot run. {today.Warnings[^1]}"];

    public string? Limit()
    {
        if (_diagnosis.Resource is not { } resource)
        {
            return null;
        }

        double? load = today[Metric.Utilisation[resource]];
        string part = (_diagnosis.Kind, resource) switch
        {
            (ResourceKind.Processor, _) => "the processor",
            (ResourceKind.Storage, _) => "the storage",
            (_, "compaction") => "the merging of the engine's files",
            (_, "flush") => "the writing of full memory buffers to files",
            (_, "pageCleaner") => "the writing of changed pages",
            (_, "vacuum" or "purge") => "the removal of old versions of rows",
            (_, "logWriter" or "logLock") => "the engine's log",
            _ => $"the engine's \"{resource}\" work",
        };
        string share = load < 0.005 ? "under 1%" : Figure.Percent(load);
        if (load >= Strained)
        {
            return $"The limit today is {part}, which is busy {share} of the time.";
        }

        string limit =
            today.Phase.Bottleneck == "clients"
                ? "The limit today is the time that each answer takes, "
                    + "since a client waits for one before it asks again."
                : "There is speed to spare today.";
        return $"{limit} The busiest part is {part}, at {share} of the time.";
    }

    private static string Purpose(string cause) =>
        cause switch
        {
            "wal" => "go to the log",
            "flush" => "come from flushing memtables",
            "compaction" => "come from compaction, which merges files",
            "eviction" => "are changed pages that leave the cache",
            "checkpoint" => "are changed pages that checkpoints write to free the log",
            "undo" => "are undo pages, which keep the old versions of rows",
            "binlog" => "go to the binary log",
            _ => $"are due to {cause}",
        };

    private string? Stalls() =>
        today.HasStalled()
            ? $"Writes are held back for {Figure.Percent(today[Metric.StallShare])} of the time, "
                + "until background work catches up."
            : null;

    private string? Reads() =>
        today[Metric.ReadsPerOp] is >= 0.005 and var misses
            ? $"A hundred operations miss the cache of {Figure.Bytes(today[Metric.CacheMemory])} about "
                + $"{Figure.Number(100 * misses, digits: 2)} times."
            : null;

    private string? Writes()
    {
        IReadOnlyDictionary<string, double> causes = today.WrittenByCause();
        double all = causes.Values.Sum();
        if (all <= 0)
        {
            return null;
        }

        // A page's safety copy is written for the same reason as the page.
        string cause = causes.Keys.Where(name => name != "doublewrite").MaxBy(name => causes[name])!;
        return $"An operation writes {today.Text(Metric.BytesWrittenPerOp)} on average, "
            + $"and {Figure.Percent(causes[cause] / all)} of those bytes {Purpose(cause)}.";
    }

    private string? Wear() =>
        DriveLife.Years(today.Phase) is { } years and < 100
            ? $"At this rate the drives last {Figure.Number(years, digits: 2)} more years."
            : null;

    private string? Tables()
    {
        string noun = today[Metric.Files] is null ? "table" : "family";
        return _diagnosis.Tables is [var busiest, ..]
            ? $"The busiest {noun} is {busiest.Name}, with {Figure.Percent(busiest.Reads)} of the misses and "
                + $"{Figure.Percent(busiest.Writes)} of the bytes that the application writes."
            : null;
    }
}
