using IndexSim.Core;
using IndexSim.Studies;

namespace IndexSim.Cli;

/// <summary>What a run showed, in a few sentences.</summary>
internal static class Findings
{
    // A smaller gap is no win, whatever the confidence intervals say: the models are not that accurate.
    private const double Level = 0.02;

    private static readonly Indicator[] Headline =
    [
        Indicator.Throughput,
        Indicator.P99,
        Indicator.ReadAmp,
        Indicator.WriteAmp,
        Indicator.SpaceAmp,
    ];

    public static IEnumerable<string> Of(Cast cast)
    {
        CaseResult[] sound = [.. cast.Study.Results.Where(result => result.Phase.Status == Status.Ok)];

        // Engines are compared where all else is equal. With one engine, it is the devices.
        Column<CaseResult>? rival = cast.Keys.FirstOrDefault(key =>
            key.Header is "engine" or "device" && sound.DistinctBy(key.Cell).Count() > 1
        );
        IEnumerable<string?> figures =
            rival is not null ? Headline.Select(indicator => Winner(cast, sound, rival, indicator))
            : cast.Axes.Count == 0 ? sound.Take(Headline.Length).Select(result => Alone(cast, result))
            : [];
        string[] sentences =
        [
            .. figures
                .Concat(cast.Axes.Select(axis => Effect(cast, sound, axis.Path, axis.Column)))
                .Concat(Limits(cast, sound))
                .Concat(Failures(cast))
                .OfType<string>(),
        ];
        return sentences.Length > 0 ? sentences : ["There is nothing to compare."];
    }

    private static string Alone(Cast cast, CaseResult result) =>
        $"{cast.Label(result)}: "
        + string.Join(
            ", ",
            Headline
                .Where(indicator => result[indicator.Metric] is not null)
                .Select(indicator => $"{indicator.Noun} {indicator.Text(result[indicator.Metric])}")
                .DefaultIfEmpty("finished")
        )
        + ".";

    private static string? Winner(Cast cast, CaseResult[] results, Column<CaseResult> rival, Indicator indicator)
    {
        (string best, int sign) = indicator == Indicator.Throughput ? ("highest", -1) : ("lowest", 1);
        double Value(CaseResult result) => result[indicator.Metric]!.Value;
        double Doubt(CaseResult result) => result.Phase.Confidence.GetValueOrDefault(indicator.Metric);
        CaseResult[] Leaders(CaseResult[] ranked) =>
            [
                .. ranked.TakeWhile(other =>
                    Math.Abs(Value(other) - Value(ranked[0]))
                    <= Math.Max(Level * Value(ranked[0]), double.Hypot(Doubt(other), Doubt(ranked[0])))
                ),
            ];
        double Gap(CaseResult one, CaseResult other) =>
            Math.Max(Value(one), Value(other)) / Math.Min(Value(one), Value(other));

        CaseResult[][] contests =
        [
            .. results
                .Where(result => result[indicator.Metric] is not null)
                .GroupBy(result => Cast.Label(result, cast.Keys.Where(key => key != rival)))
                .Select(contest => contest.OrderBy(result => sign * Value(result)).ToArray())
                .Where(contest => contest.Length > 1),
        ];
        if (contests is [var only])
        {
            CaseResult[] leaders = Leaders(only);
            string Behind(CaseResult other) =>
                $"{rival.Cell(other)} has {indicator.Text(Value(other))}"
                + (Value(only[0]) > 0 ? $" ({Figure.Number(Value(other) / Value(only[0]), 2)}× as much)" : "");
            string range = string.Join(
                " to ",
                new[] { only[0], leaders[^1] }.Select(leader => indicator.Text(Value(leader))).Distinct()
            );
            return leaders.Length == only.Length
                ? $"The {rival.Header}s are level on {indicator.Noun}, at {range}."
                : $"{Words.List([.. leaders.Select(rival.Cell)])} {(leaders.Length > 1 ? "have" : "has")} the "
                    + $"{best} {indicator.Noun}, {range}{(leaders.Length > 1 ? ", too close to call" : "")}. "
                    + "Next, "
                    + $"{Behind(only[leaders.Length])}{(only.Length > leaders.Length + 1 ? $"; last, {Behind(only[^1])}" : "")}.";
        }

        string Margin(IEnumerable<CaseResult[]> wins) =>
            wins.Select(win => Gap(win[0], win[1])).Where(double.IsFinite).Order().ToArray() is { Length: > 0 } gaps
                ? " (by "
                    + $"{string.Join(" to ", new[] { gaps[0], gaps[^1] }.Select(gap => Figure.Number(gap) + "×").Distinct())})"
                : "";
        string[] winners =
        [
            .. contests
                .Where(contest => Leaders(contest).Length == 1)
                .GroupBy(contest => rival.Cell(contest[0]))
                .OrderByDescending(wins => wins.Count())
                .Select(wins => $"{wins.Key} in {wins.Count()}{Margin(wins)}"),
        ];
        int draws = contests.Count(contest => Leaders(contest).Length > 1);
        return contests.Length == 0 ? null
            : winners.Length == 0
                ? $"No {rival.Header} has clearly the {best} {indicator.Noun} in any of the "
                    + $"{contests.Length} comparisons."
            : $"The {best} {indicator.Noun}, of {contests.Length} comparisons: "
                + $"{Words.List(winners)}{(draws > 0 ? $"; {draws} too close to call" : "")}.";
    }

    private static string? Effect(Cast cast, CaseResult[] results, string path, Column<CaseResult> axis)
    {
        var changes =
            from curve in results.GroupBy(result => Cast.Label(result, cast.Keys.Where(key => key != axis)))
            from indicator in Headline
            let points = curve
                .Where(result => result[indicator.Metric] > 0)
                .OrderBy(result => result[indicator.Metric])
                .ToArray()
            where points.Length > 1
            select (
                Curve: curve.Key,
                Indicator: indicator,
                Low: points[0],
                High: points[^1],
                Ratio: points[^1][indicator.Metric] / points[0][indicator.Metric]
            );
        if (changes.OrderByDescending(change => change.Ratio).ToArray() is not [var most, ..])
        {
            return null;
        }

        string At(CaseResult result) => $"{most.Indicator.Text(result[most.Indicator.Metric])} at {axis.Cell(result)}";
        return most.Ratio < 1 + Level
            ? $"{path} moves no headline figure by as much as {Figure.Percent(Level)}."
            : $"{path} matters most to the {most.Indicator.Noun} of {most.Curve}: {At(most.Low)}, and {At(most.High)}.";
    }

    private static IEnumerable<string> Limits(Cast cast, CaseResult[] results)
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
            .Select(limit => $"{Name(limit.Key)} {Who(cast, [.. limit])}.");
    }

    private static IEnumerable<string> Failures(Cast cast)
    {
        foreach (
            IGrouping<Status, CaseResult> failed in cast
                .Study.Results.Where(result => result.Phase.Status != Status.Ok)
                .GroupBy(result => result.Phase.Status)
        )
        {
            yield return $"{(failed.Key == Status.Overloaded ? "Overloaded" : $"Stopped as {Names.Dashed(failed.Key)}")}, "
                + $"and so not ranked: {Who(cast, [.. failed])}.";
        }

        if (cast.Study.Checks() is { Count: > 0 } checks)
        {
            yield return $"Of {Figure.Count(checks.Count, "expectation")}, "
                + $"{checks.Count(check => check.Outcome == Outcome.Held)} held and "
                + $"{checks.Count(check => check.Outcome == Outcome.Failed)} failed.";
        }
    }

    private static string Who(Cast cast, CaseResult[] results) =>
        results.Length > 1 && results.Length == cast.Study.Results.Count ? "every case"
        : results.Length > 2 && cast.Keys.Count > 1
            ? $"{results.Length} of {cast.Study.Results.Count} results "
                + $"({Words.List([.. results.Select(result => result.Case.Engine).Distinct()])})"
        : Words.List([.. results.Select(cast.Label)]);
}
