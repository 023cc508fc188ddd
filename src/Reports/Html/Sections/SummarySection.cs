using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Reports.Documents;
using IndexSim.Studies;

namespace IndexSim.Reports.Html.Sections;

/// <summary>What a run showed, in a few sentences.</summary>
internal static class SummarySection
{
    private static readonly Metric[] Headline =
    [
        Metric.Throughput,
        Metric.LatencyP99,
        Metric.ReadAmp,
        Metric.WriteAmp,
        Metric.SpaceAmp,
    ];

    public static IEnumerable<string> Of(ReportResults report)
    {
        CaseResult[] sound = [.. report.Study.Results.Where(result => result.Phase.Status == Status.Ok)];

        string[] sentences =
        [
            .. Comparisons(report, sound),
            .. report.Axes.Select(axis => Effect(report, sound, axis.Path, axis.Column)).OfType<string>(),
            .. Limits(report, sound),
            .. Failures(report),
        ];
        return sentences.Length > 0 ? sentences : ["There is nothing to compare."];
    }

    // Engines are compared where all else is equal. With one engine, it is the devices.
    private static IEnumerable<string> Comparisons(ReportResults report, CaseResult[] results)
    {
        Column<CaseResult>? rivals = report.Keys.FirstOrDefault(key =>
            key.Header is "engine" or "device" && results.DistinctBy(key.Cell).Count() > 1
        );
        if (rivals is not null)
        {
            return Headline
                .Select(metric => new MetricRanking(metric, rivals).Describe(report, results))
                .OfType<string>();
        }

        return report.Axes.Count == 0 ? results.Take(Headline.Length).Select(result => Alone(report, result)) : [];
    }

    private static string Alone(ReportResults report, CaseResult result)
    {
        string[] figures =
        [
            .. Headline
                .Where(metric => result[metric] is not null)
                .Select(metric => $"{metric.Noun()} {metric.WithUnit(result[metric])}"),
        ];
        string outcome = figures.Length > 0 ? string.Join(", ", figures) : "finished";
        return $"{report.Label(result)}: {outcome}.";
    }

    private static string? Effect(ReportResults report, CaseResult[] results, string path, Column<CaseResult> axis)
    {
        Column<CaseResult>[] otherKeys = [.. report.Keys.Where(key => key != axis)];
        IEnumerable<Change> changes = results
            .GroupBy(result => ReportResults.Label(result, otherKeys))
            .SelectMany(Changes);
        if (changes.MaxBy(change => change.Ratio) is not { } most)
        {
            return null;
        }

        if (most.Ratio < 1 + MetricRanking.LeastGap)
        {
            return $"{path} moves no headline figure by as much as {Figure.Percent(MetricRanking.LeastGap)}.";
        }

        string At(CaseResult result) => $"{most.Metric.WithUnit(result[most.Metric])} at {axis.Cell(result)}";
        return $"{path} matters most to the {most.Metric.Noun()} of {most.Curve}: {At(most.Low)}, and {At(most.High)}.";
    }

    private static IEnumerable<Change> Changes(IGrouping<string, CaseResult> curve)
    {
        foreach (Metric metric in Headline)
        {
            CaseResult[] rising = [.. curve.Where(result => result[metric] > 0).OrderBy(result => result[metric])];
            if (rising.Length > 1)
            {
                yield return new Change(curve.Key, metric, rising[0], rising[^1]);
            }
        }
    }

    private static IEnumerable<string> Limits(ReportResults report, CaseResult[] results)
    {
        static string Name(string limit) =>
            limit switch
            {
                "clients" => "Limited by the number of clients, with nothing saturated:",
                "rate" => "Keeping up with the offered rate, with nothing saturated:",
                _ => $"The bottleneck is \"{limit}\" for",
            };
        return results
            .Where(result => result.Phase.Bottleneck is not null)
            .GroupBy(result => result.Phase.Bottleneck!)
            .OrderByDescending(limit => limit.Count())
            .Select(limit => $"{Name(limit.Key)} {Who(report, [.. limit])}.");
    }

    private static IEnumerable<string> Failures(ReportResults report)
    {
        IEnumerable<CaseResult> unsound = report.Study.Results.Where(result => result.Phase.Status != Status.Ok);
        foreach (IGrouping<Status, CaseResult> failed in unsound.GroupBy(result => result.Phase.Status))
        {
            string fate = failed.Key == Status.Overloaded ? "Overloaded" : $"Stopped as {Names.Dashed(failed.Key)}";
            yield return $"{fate}, and so not ranked: {Who(report, [.. failed])}.";
        }

        if (report.Study.Checks() is { Count: > 0 } checks)
        {
            yield return $"Of {Figure.Count(checks.Count, "expectation")}, "
                + $"{checks.Count(check => check.Outcome == Outcome.Held)} held and "
                + $"{checks.Count(check => check.Outcome == Outcome.Failed)} failed.";
        }
    }

    private static string Who(ReportResults report, CaseResult[] results)
    {
        int total = report.Study.Results.Count;
        if (results.Length > 1 && results.Length == total)
        {
            return "every case";
        }

        if (results.Length > 2 && report.Keys.Count > 1)
        {
            string engines = Labels.List([.. results.Select(result => result.Case.Engine).Distinct()]);
            return $"{results.Length} of {total} results ({engines})";
        }

        return Labels.List([.. results.Select(report.Label)]);
    }

    /// <summary>How far one metric moves along one curve of a sweep.</summary>
    private sealed record Change(string Curve, Metric Metric, CaseResult Low, CaseResult High)
    {
        public double? Ratio => High[Metric] / Low[Metric];
    }
}
