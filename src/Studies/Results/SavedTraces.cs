using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Core.Workloads;
using IndexSim.Workloads;

namespace IndexSim.Studies.Results;

/// <summary>
/// The summaries of a saved result's traces, by file name. A result opens from these, and so shows what was run even
/// if a trace has since been changed or removed.
/// </summary>
internal sealed class SavedTraces
{
    private readonly Dictionary<string, TraceSummary> _summaries;

    /// <param name="scenario">The result's scenario, whose workload may hold a summary.</param>
    /// <param name="others">The result's own list, of those that the scenario does not hold.</param>
    public SavedTraces(JsonObject scenario, IReadOnlyDictionary<string, TraceSummary>? others)
    {
        _summaries = others?.ToDictionary() ?? [];
        SummarisedFile = FileSummarisedIn(scenario);
    }

    private string? SummarisedFile { get; }

    /// <summary>The summaries that a resolved scenario has no place for, such as those of a sweep's traces.</summary>
    public static Dictionary<string, TraceSummary> MissingFrom(JsonObject resolved, Study study)
    {
        string? summarised = FileSummarisedIn(resolved);
        return study
            .Points.Prepend(study.Scenario)
            .SelectMany(point => point.Phases.Select(phase => phase.Workload).Prepend(point.Workload.Settings))
            .OfType<TraceSettings>()
            .Where(trace => trace.File != summarised)
            .DistinctBy(trace => trace.File)
            .ToDictionary(trace => trace.File!, trace => trace.Summary);
    }

    /// <summary>Takes the place of <see cref="WorkloadSettings.Prepare"/>.</summary>
    public WorkloadSettings Restore(WorkloadSettings workload, string folder)
    {
        if (workload is not TraceSettings { File: { } file } trace)
        {
            return workload.Prepare(folder);
        }

        TraceSummary summary = _summaries.GetValueOrDefault(file)
            ?? (file == SummarisedFile ? trace.Summary : Recover(trace, folder));

        // It was not read, but a report that took its place would be no less of a loss.
        if (!summary.Folder.Contains('\0', StringComparison.Ordinal))
        {
            FilesRead.Add(Path.Combine(summary.Folder, file));
        }

        return trace with
        {
            Summary = summary,
        };
    }

    private static string? FileSummarisedIn(JsonObject scenario) =>
        scenario["workload"] is JsonObject workload && workload["summary"] is JsonObject
            ? workload["file"]?.ToString()
            : null;

    // The first release saved one summary at most. The figures of its results need none, so a trace that is gone only
    // has to be told apart from the others.
    private static TraceSummary Recover(TraceSettings trace, string folder)
    {
        TraceSummary unknown = trace.Summary with { Digest = $"unknown {trace.File}" };
        try
        {
            return ((TraceSettings)(trace with { Summary = unknown }).Prepare(folder)).Summary;
        }
        catch (BadFileException)
        {
            return unknown;
        }
    }
}
