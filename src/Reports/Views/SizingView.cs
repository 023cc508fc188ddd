using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Reports.Documents;
using IndexSim.Studies;
using IndexSim.Studies.Sizing;

namespace IndexSim.Reports.Views;

/// <summary>Candidates from cheapest to dearest, and what to buy.</summary>
internal static class SizingView
{
    /// <summary>What a candidate did.</summary>
    public static IReadOnlyList<Column<CaseResult>> Figures { get; } =
    [
        ResultColumns.Of(Metric.LatencyP50),
        ResultColumns.Of(Metric.LatencyP99) with
        {
            Cell = P99,
        },
        .. ResultColumns.Narrow(Metric.LatencyP999, Metric.FullnessPeak, Metric.TerabytesPerDay),
        new(">years", result => Figure.Number(DriveLife.Years(result))),
        new(">max rate", result => Figure.Number(result.Sizing!.MaxRate)),
        new("limit", result => result.Sizing!.Limit ?? Figure.Absent),
    ];

    public static Column<CaseResult> Shortfalls { get; } = new("what falls short", SizingText.Shortfalls);

    private static Column<CaseResult> Cost { get; } = new(">cost", result => SizingText.Cost(result.Sizing!.Cost));

    private static Column<CaseResult> Rent { get; } =
        new(">a month", result =>
            result.Sizing!.Cost is { MonthlyRent: { } rent } cost
                ? SizingText.Money(rent, cost.Currency)
                : Figure.Absent
        );

    private static Column<CaseResult>[] Chosen { get; } =
    [
        new(">count", result => $"{result.Case.Spec.Device.Array.Count}"),
        new(">RAM", result => Figure.Bytes(result.Case.Spec.Host.Memory)),
    ];

    public static Document Of(StudyResult study)
    {
        IEnumerable<Block> questions = SizingQuestion.Of(study).SelectMany(question => Blocks(study, question));
        return new Document([new Heading(study.Study.Title), .. questions], study.ToJson, () =>
            study.Results.Select(Record)
        );
    }

    public static Column<CaseResult> Number(SizingText text) => new(">#", result => $"{text.Number(result)}");

    /// <summary>What a candidate is.</summary>
    public static IReadOnlyList<Column<CaseResult>> Identity(StudyResult study) =>
        [
            ResultColumns.Engine,
            ResultColumns.Device with
            {
                Cell = result => result.Case.Device + (result.Sizing!.Kept ? ", kept" : ""),
            },
            .. study.Study.Scenario.Purchase.Search ? Chosen : [],
            .. ResultColumns.Swept(study).Where(axis => SizingQuestion.IsChoice(axis.Path)).Select(axis => axis.Column),
        ];

    /// <summary>What a candidate is, its cost and its verdict.</summary>
    public static IReadOnlyList<Column<CaseResult>> Choices(StudyResult study) =>
        [
            .. Identity(study),
            Cost,
            .. study.Results.Any(result => result.Sizing!.Cost.MonthlyRent > 0)
                ? [Rent]
                : Array.Empty<Column<CaseResult>>(),
            new("verdict", MarkedVerdict),
        ];

    public static Block[] Frontier(SizingQuestion question, SizingText text)
    {
        CaseResult[] frontier = [.. question.Candidates.Where(result => result.Sizing!.OnFrontier)];
        if (frontier.Length == 0)
        {
            return [];
        }

        Sheet table = Columns.Table(
            frontier,
            Number(text),
            Cost,
            new(">headroom", result => Figure.Percent(result.Sizing!.Headroom)),
            new(">up to ops/s", result => Figure.Number(result.Sizing!.Flips[0].HoldsUpTo)),
            new("then", result => SizingText.Failure(result.Sizing!.Flips[0].Fails!))
        );
        return [new Heading("Frontier: the cheapest that passes as the rate rises"), table];
    }

    public static Block[] Volumes(SizingQuestion question, SizingText text)
    {
        CaseResult[] rented = [.. question.Candidates.Where(result => result.Sizing!.Hardware?.Volume is not null)];
        Column<CaseResult> each = new("each volume", result =>
            SizingText.Provisioned(result.Sizing!.Hardware!.Volume!)
        );
        return rented.Length > 0 ? [Columns.Table(rented, Number(text), each)] : [];
    }

    private static string P99(CaseResult result) =>
        result.Phase.Status == Status.Overloaded ? "overloaded" : result.Text(Metric.LatencyP99);

    private static string MarkedVerdict(CaseResult result) =>
        Names.Dashed(result.Sizing!.Verdict) + (result.Sizing.Recommended ? " *" : "");

    private static List<Block> Blocks(StudyResult study, SizingQuestion question)
    {
        var text = new SizingText(study, question);
        Column<CaseResult> number = Number(text);
        List<Block> blocks = question.Title.Length > 0 ? [new Heading(question.Title)] : [];
        blocks.Add(new Paragraph(text.Question()));
        blocks.AddRange(Columns.Fit(question.Candidates, [number], Choices(study)));

        blocks.AddRange(Volumes(question, text));

        CaseResult[] measured = [.. question.Candidates.Where(result => result.Phase.Metrics.Count > 0)];
        if (measured.Length > 0)
        {
            blocks.AddRange(Columns.Fit(measured, [number], Figures));
            blocks.AddRange(RangeView.Blocks(study, measured, result => $"#{text.Number(result)}"));
            blocks.AddRange(ErrorView.Blocks(measured));
        }

        CaseResult[] notPassing = [.. question.Candidates.Where(result => result.Sizing!.Verdict != Verdict.Pass)];
        if (notPassing.Length > 0)
        {
            blocks.Add(Columns.Table(notPassing, number, Shortfalls));
        }

        blocks.AddRange(Frontier(question, text));
        blocks.AddRange(text.Answer().Select(sentence => new Paragraph(sentence)));
        return blocks;
    }

    private static JsonObject Record(CaseResult result)
    {
        JsonObject record = RunView.Record(result);
        Assessment sizing = result.Sizing!;
        (string Key, JsonNode? Value)[] fields =
        [
            ("verdict", Names.Dashed(sizing.Verdict)),
            ("cost", sizing.Cost.Total),
            ("currency", sizing.Cost.Currency),
            ("recommended", sizing.Recommended),
            ("onFrontier", sizing.OnFrontier),
            ("maxRate", sizing.MaxRate),
            ("limit", sizing.Limit),
            ("headroom", sizing.Headroom),
            ("shortfalls", SizingText.Shortfalls(result)),
        ];
        (string Key, JsonNode? Value)[] chosen =
        [
            ("monthlyRent", sizing.Cost.MonthlyRent),
            ("kept", sizing.Kept ? true : null),
            ("chosen.memory", sizing.Hardware?.Memory),
            ("chosen.cache", sizing.Hardware?.Cache),
            ("chosen.drives", sizing.Hardware?.Drives),
            ("chosen.capacity", sizing.Hardware?.Volume?.Capacity),
            ("chosen.iops", sizing.Hardware?.Volume?.Iops),
            ("chosen.throughput", sizing.Hardware?.Volume?.Throughput),
        ];
        foreach ((string key, JsonNode? value) in fields.Concat(chosen.Where(field => field.Value is not null)))
        {
            record.Insert(record.IndexOf("scale"), key, value);
        }

        return record;
    }
}
