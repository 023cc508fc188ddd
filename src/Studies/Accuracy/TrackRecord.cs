using System.Text.Json;
using IndexSim.Core.Metrics;
using IndexSim.Studies.Results;

namespace IndexSim.Studies.Accuracy;

/// <summary>How far one preset's figure has been from its real engine's, in random scenarios.</summary>
/// <param name="Preset">The preset.</param>
/// <param name="Metric">The metric's name.</param>
/// <param name="Limit">The kind of limit in those scenarios, or null for all of them.</param>
/// <param name="Scenarios">How many were compared.</param>
/// <param name="Error">The share by which the larger figure exceeded the smaller, at most, in nine of ten.</param>
internal sealed record RecordEntry(string Preset, string Metric, LimitKind? Limit, int Scenarios, double Error);

/// <summary>What the referee's hunts have measured. Its <c>record</c> command writes the file.</summary>
internal sealed class TrackRecord(IReadOnlyList<RecordEntry> entries)
{
    public static TrackRecord Bundled { get; } = Read(Bundle.Under("accuracy/").Single().Text);

    public bool Has(string preset, Metric metric) => Of(metric).Any(entry => entry.Preset == preset);

    /// <summary>A preset's own error, or else the widest of any, under that kind of limit if it is known.</summary>
    public double Error(string preset, Metric metric, LimitKind? limit)
    {
        IEnumerable<RecordEntry> candidates = Has(preset, metric)
            ? Of(metric).Where(entry => entry.Preset == preset)
            : Of(metric);
        return candidates
            .GroupBy(entry => entry.Preset)
            .Select(own => own.FirstOrDefault(entry => entry.Limit == limit) ?? own.First(entry => entry.Limit is null))
            .Select(entry => entry.Error)
            .DefaultIfEmpty()
            .Max();
    }

    private static TrackRecord Read(string json) =>
        new(JsonSerializer.Deserialize<RecordEntry[]>(json, ResultWriter.Options)!);

    private IEnumerable<RecordEntry> Of(Metric metric) => entries.Where(entry => entry.Metric == metric.Name);
}
