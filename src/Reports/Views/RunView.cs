using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Host;
using IndexSim.Reports.Documents;
using IndexSim.Studies;

namespace IndexSim.Reports.Views;

/// <summary>A run's results as a comparison that fits 80 columns.</summary>
internal static class RunView
{
    // With more results than this, details that were not asked for would bury the comparison.
    private const int MostInDetail = 6;

    // A day is long enough for the figures to move.
    private const double LongRunSeconds = 86_400;

    // An average over more kinds of operation than this says little.
    private const int FewKinds = 4;

    public static Document Of(StudyResult study, bool showsDetails)
    {
        List<Block> blocks = [new Heading(study.Study.Title), new Paragraph(Summary(study))];
        blocks.AddRange(study.Study.Points.Count > 1 ? SweepTables(study) : TablesByPhase(study));
        blocks.AddRange(RangeView.Blocks(study, study.Results, result => ResultLabels.Short(study, result)));
        blocks.AddRange(ErrorView.Blocks(study.Results));
        if (showsDetails || study.Results.Count <= MostInDetail)
        {
            blocks.AddRange(study.Results.SelectMany(result => Details(study, result, showsDetails)));
        }

        if (study.Checks() is { Count: > 0 } checks)
        {
            blocks.AddRange(ChecksView.Blocks([(study, checks)]));
        }

        return new Document(blocks, study.ToJson, () => study.Results.Select(Record));
    }

    private static IEnumerable<Block> TablesByPhase(StudyResult study)
    {
        foreach (IGrouping<string, CaseResult> group in study.Results.GroupBy(one => ResultLabels.Group(study, one)))
        {
            if (group.Key.Length > 0)
            {
                yield return new Heading(group.Key);
            }

            foreach (Block table in Tables([.. group]))
            {
                yield return table;
            }
        }
    }

    private static List<Block> Details(StudyResult study, CaseResult result, bool showsAll)
    {
        if (result.Phase.Timeline.Count == 0)
        {
            return [];
        }

        List<Block> tables = [];
        if (showsAll || result[Metric.Elapsed] >= LongRunSeconds)
        {
            tables.Add(DetailView.Timeline(result));
        }

        if (showsAll || result.MembersOf(Metric.ShareOfOperations).Length > FewKinds)
        {
            tables.Add(DetailView.ByKind(result));
        }

        return tables.Count == 0 ? [] : [new Heading(ResultLabels.Of(study, result)), .. tables];
    }

    // One row for each result, with the rows of a curve together.
    private static IEnumerable<Block> SweepTables(StudyResult study)
    {
        CaseResult[] rows =
        [
            .. study
                .Results.GroupBy(result => (result.Case.Engine, result.Case.Device, result.Phase.Phase))
                .SelectMany(curve => curve),
        ];
        Column<CaseResult>[] optionalKeys = [ResultColumns.Device, ResultColumns.Phase];
        Column<CaseResult>[] keys =
        [
            ResultColumns.Engine,
            .. optionalKeys.Where(key => rows.DistinctBy(key.Cell).Count() > 1),
            .. ResultColumns.Swept(study).Select(axis => axis.Column),
        ];
        IEnumerable<Column<CaseResult>> figures = ResultColumns.Narrow(
            Metric.Throughput,
            Metric.LatencyP99,
            Metric.ComparisonsPerOp,
            Metric.ReadsPerOp,
            Metric.WriteAmp,
            Metric.FlashAmp,
            Metric.SpaceAmp
        );
        var bottleneck = new Column<CaseResult>("bottleneck", result =>
            result.Phase is { Bottleneck: null, Status: Status.Ok } ? Figure.Absent : Limit(result)
        );
        return Columns.Fit(rows, keys, figures.Append(bottleneck));
    }

    private static string Summary(StudyResult study)
    {
        string Distinct(Func<CaseSpec, string> part) =>
            string.Join(" or ", study.Study.Cases.Select(one => part(one.Spec)).Distinct());
        string rows = Distinct(spec =>
            spec.Data.Rows < 100 ? Figure.Whole(spec.Data.Rows) : Figure.Number(spec.Data.Rows)
        );
        string rowSize = Distinct(spec => Figure.RowSize(spec.Data));
        string mode = Distinct(spec => Names.Dashed(spec.Mode));
        string scale = Distinct(spec => $"{spec.Scale.Factor}");
        return $"{rows} rows of {rowSize}, {mode} mode, scale {scale}";
    }

    private static IEnumerable<Block> Tables(CaseResult[] results)
    {
        Sheet Table(params IEnumerable<Column<CaseResult>> columns) =>
            Columns.Table(results, [ResultColumns.Engine, ResultColumns.Device, .. columns]);

        bool isTimed = results.Any(result => result.Case.Spec.Mode == RunMode.Timed);
        Metric[] speed = isTimed ? [Metric.Throughput, Metric.LatencyP50, Metric.LatencyP99] : [];
        Metric[] costs = [Metric.ComparisonsPerOp, Metric.ReadsPerOp, Metric.BytesWrittenPerOp];
        yield return Table(ResultColumns.Narrow([.. speed, .. costs]));
        yield return Table(
            ResultColumns.Narrow(Metric.ReadAmp, Metric.WriteAmp, Metric.FlashAmp, Metric.SpaceAmp, Metric.CacheAmp)
        );
        if (results.Any(result => result[Metric.TerabytesPerDay] > 0))
        {
            Metric[] wear = [Metric.TerabytesPerDay, Metric.DriveWritesPerDay, Metric.LifeYears, Metric.NandLifeYears];
            yield return Table(wear.Select(ResultColumns.Of));
            if (results.Any(HasLifeOfUnsizedDrive))
            {
                yield return new Paragraph(
                    "A drive with no capacity is sized to the data. Set one to get a real life span."
                );
            }
        }

        yield return Table(new(isTimed ? "bottleneck" : "status", Limit), new("written by cause", Causes));
    }

    private static bool HasLifeOfUnsizedDrive(CaseResult result) =>
        result[Metric.LifeYears] is not null && result.Case.Spec.Device.StatedCapacity() is null;

    private static string Limit(CaseResult result)
    {
        string status = Names.Dashed(result.Phase.Status);
        if (result.BottleneckText() is not { } limit)
        {
            return status;
        }

        string stalls = result.HasStalled()
            ? $", stalled {result.Text(Metric.StallShare)}, debt {result.Text(Metric.DebtPeak)}"
            : "";
        return (result.Phase.Status == Status.Ok ? limit : $"{status}: {limit}") + stalls;
    }

    private static string Causes(CaseResult result)
    {
        IReadOnlyDictionary<string, double> causes = result.WrittenByCause();
        double total = causes.Sum(cause => cause.Value);
        if (total == 0)
        {
            return Figure.Absent;
        }

        // A cause below half a percent would be shown as 0%.
        IEnumerable<string> shares = causes
            .Where(cause => cause.Value >= total / 200)
            .OrderByDescending(cause => cause.Value)
            .Select(cause => $"{cause.Key} {Figure.Percent(cause.Value / total)}");
        return string.Join(", ", shares);
    }

    public static JsonObject Record(CaseResult result) =>
        new([
            new("engine", result.Case.Engine),
            new("device", result.Case.Device),
            new("phase", result.Phase.Phase),
            .. result.Case.Sweep.Select(value => KeyValuePair.Create($"sweep.{value.Key}", value.Value?.DeepClone())),
            new("scale", result.Case.Spec.Scale.Factor),
            new("status", Names.Dashed(result.Phase.Status)),
            new("bottleneck", result.Phase.Bottleneck),
            new("warnings", string.Join(' ', result.Warnings)),
            .. result.Phase.Metrics.Select(metric => KeyValuePair.Create(metric.Key, (JsonNode?)metric.Value)),
            .. result.Phase.LikelyErrors.Select(error =>
                KeyValuePair.Create($"likelyError.{error.Key}", (JsonNode?)error.Value)
            ),
            new("unchecked", result.Phase.Unchecked),
        ]);
}
