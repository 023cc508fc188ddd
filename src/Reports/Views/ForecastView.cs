using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Reports.Documents;
using IndexSim.Studies;
using IndexSim.Studies.Planning;

namespace IndexSim.Reports.Views;

/// <summary>When and why each case first fails, and its figures over the months.</summary>
internal static class ForecastView
{
    /// <summary>With more cases, only the table of first failures is shown.</summary>
    public const int MostInDetail = 6;

    // About as many rows as can be taken in at a glance.
    private const int MostRows = 10;

    private static readonly int[] Strides = [1, 3, 6, 12, 24, 60, 120];

    public static Document Of(StudyResult study)
    {
        List<Block> blocks = [new Heading(study.Study.Title)];
        foreach (CaseResult result in study.Results.Count <= MostInDetail ? study.Results : [])
        {
            blocks.AddRange([new Heading(ResultLabels.Of(study, result)), .. Detail(study, result)]);
        }

        blocks.AddRange(Summary(study));
        return new Document(blocks, study.ToJson, () => study.Results.SelectMany(Records));
    }

    public static IEnumerable<Block> Summary(StudyResult study)
    {
        static string Month(Failure? failure) => failure is null ? "none" : $"{failure.Month}";
        CaseResult[] known = [.. study.Results.Where(result => result.Forecast!.Months.Count > 0)];
        if (study.Results.Count < 2)
        {
            return [];
        }

        Sheet table = Columns.Table(
            known,
            new("case", result => ResultLabels.Short(study, result)),
            new(">month", result => Month(result.Forecast!.FirstFailure)),
            new("cause", result =>
                result.Forecast!.FirstFailure is { } first ? Names.Dashed(first.Cause) : Figure.Absent
            ),
            new(">earliest", result => Month(result.Forecast!.Earliest)),
            new(">latest", result => Month(result.Forecast!.Latest))
        );
        return [new Heading("First failures, in months from now"), table];
    }

    public static IEnumerable<Block> Detail(StudyResult study, CaseResult result)
    {
        Forecast forecast = result.Forecast!;
        if (forecast.Months.Count == 0)
        {
            return [new Paragraph($"It could not be simulated. {result.Warnings[^1]}")];
        }

        int last = forecast.Months[^1].Month;
        int stride = Array.Find(Strides, one => last / one <= MostRows);
        int?[] events = [forecast.FirstFailure?.Month, forecast.Knee, last];
        ForecastMonth[] shown =
        [
            .. forecast.Months.Where(one => one.Month % stride == 0 || events.Contains(one.Month)),
        ];
        Column<ForecastMonth>[] columns =
        [
            new(">month", one => $"{one.Month}"),
            new(">rows", one => Figure.Number(one.Rows)),
            new(">ops/s", one => Figure.Number(one.Rate)),
            new(">full", one => Figure.Percent(one.Full)),
            new(">worn", one => Figure.Percent(one.Worn)),
            new(">p99", one => Figure.Time(one.LatencyP99)),
            new(">rd/op", one => Figure.Short(one.ReadsPerOp)),
            new("busiest", Busiest),
            new("", one => one.Month == forecast.FirstFailure?.Month ? "fails"
                : one.Month == forecast.Knee ? "knee"
                : ""),
        ];
        var text = new ForecastText(forecast, study.Study.Points[result.Case.Point].Requirements);
        return [new Paragraph(string.Join(' ', text.Sentences())), Columns.WithoutEmpty(shown, columns)];
    }

    private static string Busiest(ForecastMonth month) =>
        month.Load.Count > 0 && month.Load.MaxBy(load => load.Value) is var (resource, share)
            ? $"{resource} {Figure.Percent(share)}"
            : Figure.Absent;

    private static IEnumerable<JsonObject> Records(CaseResult result)
    {
        foreach (ForecastMonth month in result.Forecast!.Months)
        {
            Failure? failure = result.Forecast.FirstFailure;
            (string Key, JsonNode? Value)[] fields =
            [
                ("engine", result.Case.Engine),
                ("device", result.Case.Device),
                .. result.Case.Sweep.Select(value => (value.Key, value.Value?.DeepClone())),
                ("month", month.Month),
                ("rows", month.Rows),
                ("rate", month.Rate),
                ("full", month.Full),
                ("worn", month.Worn),
                ("latencyP99", month.LatencyP99),
                ("readsPerOp", month.ReadsPerOp),
                .. month.Load.Select(load => ($"load.{load.Key}", (JsonNode?)load.Value)),
                ("simulated", month.Simulated),
                ("firstFailure", failure?.Month == month.Month ? Names.Dashed(failure.Cause) : null),
            ];
            yield return new JsonObject(fields.Select(field => KeyValuePair.Create(field.Key, field.Value)));
        }
    }
}
