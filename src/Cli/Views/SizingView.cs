using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Studies;

namespace IndexSim.Cli;

/// <summary>Candidates from cheapest to dearest, and what to buy.</summary>
internal static class SizingView
{
    /// <summary>What a candidate did.</summary>
    public static IReadOnlyList<Column<CaseResult>> Figures { get; } =
    [
        new(">p50", result => Figure.Time(result["latencyP50"])),
        new(">p99", result =>
            result.Phase.Status == Status.Overloaded ? "overloaded" : Figure.Time(result["latencyP99"])
        ),
        new(">p99.9", result => Figure.Time(result["latencyP999"])),
        new(">full", result => Figure.Percent(result["fullnessPeak"])),
        new(">TB/day", result => Figure.Short(result["endurance.terabytesPerDay"])),
        new(">years", result => Figure.Short(result["lifeYears"])),
        new(">max rate", result => Figure.Number(result.Sizing!.MaxRate)),
        new("limit", result => result.Sizing!.Limit ?? Figure.Absent),
    ];

    public static Document Of(StudyResult study) =>
        new(
            [
                new Heading(study.Study.Title),
                .. Ranking.Questions(study).SelectMany(question => Blocks(study, question)),
            ],
            study.ToJson,
            () => study.Results.Select(Record)
        );

    /// <summary>What a candidate is, its cost and its verdict.</summary>
    public static IReadOnlyList<Column<CaseResult>> Choices(StudyResult study) =>
        [
            new("engine", result => result.Case.Engine),
            new("device", result => result.Case.Device),
            .. RunView.SweepColumns(study).Where(axis => Ranking.IsChoice(axis.Path)).Select(axis => axis.Column),
            new(">cost", result => SizingWords.Cost(result.Sizing!.Cost)),
            new("verdict", result => Names.Dashed(result.Sizing!.Verdict) + (result.Sizing.Recommended ? " *" : "")),
        ];

    public static IEnumerable<Block> Frontier(CaseResult[] all, SizingWords words)
    {
        if (all.Where(result => result.Sizing!.OnFrontier).ToArray() is { Length: > 0 } frontier)
        {
            yield return new Heading("Frontier: the cheapest that passes as the rate rises");
            yield return Columns.Table(
                frontier,
                new(">#", result => $"{words.Number(result)}"),
                new(">cost", result => SizingWords.Cost(result.Sizing!.Cost)),
                new(">headroom", result => Figure.Percent(result.Sizing!.Headroom)),
                new(">up to ops/s", result => Figure.Number(result.Sizing!.Flips[0].HoldsUpTo)),
                new("then", result => SizingWords.Failure(result.Sizing!.Flips[0].Fails!))
            );
        }
    }

    private static IEnumerable<Block> Blocks(StudyResult study, IGrouping<string, CaseResult> question)
    {
        CaseResult[] all = [.. question];
        var words = new SizingWords(study, all);
        var number = new Column<CaseResult>(">#", result => $"{words.Number(result)}");
        if (question.Key.Length > 0)
        {
            yield return new Heading(question.Key);
        }

        yield return new Paragraph(words.Question());
        IEnumerable<Block> tables = Columns.Fit(all, [number], Choices(study));
        CaseResult[] measured = [.. all.Where(result => result.Phase.Metrics.Count > 0)];
        tables = measured.Length == 0 ? tables : tables.Concat(Columns.Fit(measured, [number], Figures));
        foreach (Block table in tables)
        {
            yield return table;
        }

        if (all.Where(result => result.Sizing!.Verdict != Verdict.Pass).ToArray() is { Length: > 0 } others)
        {
            yield return Columns.Table(others, number, new("what falls short", SizingWords.Shortfalls));
        }

        foreach (Block block in Frontier(all, words).Concat(words.Answer().Select(sentence => new Paragraph(sentence))))
        {
            yield return block;
        }
    }

    private static JsonObject Record(CaseResult result)
    {
        JsonObject record = RunView.Record(result);
        Assessment sizing = result.Sizing!;
        (string Key, JsonNode? Value)[] fields =
        [
            ("verdict", Names.Dashed(sizing.Verdict)),
            ("cost", sizing.Cost.Total),
            ("recommended", sizing.Recommended),
            ("onFrontier", sizing.OnFrontier),
            ("maxRate", sizing.MaxRate),
            ("limit", sizing.Limit),
            ("headroom", sizing.Headroom),
            ("shortfalls", SizingWords.Shortfalls(result)),
        ];
        foreach ((string key, JsonNode? value) in fields)
        {
            record.Insert(record.IndexOf("scale"), key, value);
        }

        return record;
    }
}
