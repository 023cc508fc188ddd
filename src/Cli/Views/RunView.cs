using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Studies;

namespace IndexSim.Cli;

/// <summary>A run's results as a comparison that fits 80 columns.</summary>
internal static class RunView
{
    private const int MostInDetail = 6;

    public static Document Of(StudyResult study, bool showsDetails = false)
    {
        List<Block> blocks = [new Heading(study.Study.Title), new Paragraph(Summary(study))];
        if (study.Study.Points.Count > 1)
        {
            blocks.AddRange(SweepTables(study));
        }
        else
        {
            blocks.AddRange(
                study
                    .Results.GroupBy(result => GroupLabel(study, result))
                    .SelectMany(group =>
                        Tables([.. group]).Prepend(new Heading(group.Key)).Skip(group.Key.Length > 0 ? 0 : 1)
                    )
            );
        }

        // A day is long enough for the figures to move, and an average over many kinds of operation says little.
        foreach (
            CaseResult result in study.Results.Where(result =>
                result.Phase.Timeline.Count > 0 && (showsDetails || study.Results.Count <= MostInDetail)
            )
        )
        {
            Sheet[] details =
            [
                .. showsDetails || result["elapsed"] >= 86_400 ? [DetailView.Timeline(result)] : Array.Empty<Sheet>(),
                .. showsDetails || result.KindsWith("share").Length > 4
                    ? [DetailView.ByKind(result)]
                    : Array.Empty<Sheet>(),
            ];
            blocks.AddRange(details.Length == 0 ? [] : [new Heading(Label(study, result)), .. details]);
        }

        if (study.Checks() is { Count: > 0 } checks)
        {
            blocks.AddRange(ChecksView.Blocks([(study, checks)]));
        }

        return new Document(blocks, study.ToJson, () => study.Results.Select(Record));
    }

    /// <summary>Each distinct warning once, with the cases that it is about.</summary>
    public static IEnumerable<string> Warnings(StudyResult study) =>
        from result in study.Results
        from warning in result.Warnings
        where result.Sizing?.RuledOut != true
        group result by warning into affected
        select study.Results.Count > 1 && affected.Count() == study.Results.Count
            ? $"All cases: {affected.Key}"
            : $"{string.Join("; ", affected.Take(3).Select(result => Label(study, result)))}{(affected.Count() > 3 ? $" and {affected.Count() - 3} more" : "")}: "
                + $"{affected.Key}";

    public static string Label(StudyResult study, CaseResult result) =>
        $"{result.Case.Engine} on "
        + $"{result.Case.Device}{(GroupLabel(study, result) is { Length: > 0 } group ? $" ({group})" : "")}";

    public static string GroupLabel(StudyResult study, CaseResult result) =>
        string.Join(
            ", ",
            [
                .. result.Case.Sweep.Select(value => $"{value.Key} = {Document.Cell(value.Value)}"),
                .. study.Study.Points[result.Case.Point].Phases.Count > 1
                    ?
                    [
                        (result.Phase.Phase.StartsWith("phase ", StringComparison.Ordinal) ? "" : "phase ")
                            + result.Phase.Phase,
                    ]
                    : Array.Empty<string>(),
            ]
        );

    /// <summary>A column for each swept path, headed by as much of its end as tells it from the others.</summary>
    public static IEnumerable<(string Path, Column<CaseResult> Column)> SweepColumns(StudyResult study)
    {
        string[] paths = [.. study.Study.Cases[0].Sweep.Select(value => value.Key)];
        static string End(string path) => path.Split('.')[^1];
        return paths.Select(path =>
            (
                path,
                new Column<CaseResult>(
                    ">" + (paths.Count(other => End(other) == End(path)) == 1 ? End(path) : path),
                    result => Document.Cell(result.Case.Sweep[path]).Replace("\"", "", StringComparison.Ordinal)
                )
            )
        );
    }

    // One row for each result, with the rows of a curve together.
    private static IEnumerable<Sheet> SweepTables(StudyResult study)
    {
        CaseResult[] rows =
        [
            .. study
                .Results.GroupBy(result => (result.Case.Engine, result.Case.Device, result.Phase.Phase))
                .SelectMany(curve => curve),
        ];
        Column<CaseResult>[] names =
        [
            new("engine", r => r.Case.Engine),
            new("device", r => r.Case.Device),
            new("phase", r => r.Phase.Phase),
        ];
        return Columns.Fit(
            rows,
            [
                .. names.Where((name, i) => i == 0 || rows.DistinctBy(name.Cell).Count() > 1),
                .. SweepColumns(study).Select(axis => axis.Column),
            ],
            new(">ops/s", r => Figure.Number(r["throughput"])),
            new(">p99", r => Figure.Time(r["latencyP99"])),
            new(">cmp/op", r => Figure.Short(r["comparisonsPerOp"])),
            new(">rd/op", r => Figure.Short(r["readsPerOp"])),
            new(">write-amp", r => Figure.Short(r["writeAmp"])),
            new(">flash", r => Figure.Short(r["flashAmp"])),
            new(">space", r => Figure.Short(r["spaceAmp"])),
            new("bottleneck", r => r.Phase is { Bottleneck: null, Status: Status.Ok } ? Figure.Absent : Limit(r))
        );
    }

    private static string Summary(StudyResult study)
    {
        string Distinct(Func<CaseSpec, string> part) =>
            string.Join(" or ", study.Study.Cases.Select(one => part(one.Spec)).Distinct());
        return $"{Distinct(spec => Figure.Number(spec.Data.Rows))} rows of "
            + $"{Distinct(spec => Figure.RowSize(spec.Data))}, "
            + $"{Distinct(spec => Names.Dashed(spec.Mode))} mode, scale {Distinct(spec => $"{spec.Scale.Factor}")}";
    }

    private static IEnumerable<Block> Tables(CaseResult[] results)
    {
        Sheet Table(params Column<CaseResult>[] columns) =>
            Columns.Table(results, [new("engine", r => r.Case.Engine), new("device", r => r.Case.Device), .. columns]);

        bool isTimed = results.Any(result => result.Case.Spec.Mode == RunMode.Timed);
        Column<CaseResult>[] speed =
        [
            new(">ops/s", r => Figure.Number(r["throughput"])),
            new(">p50", r => Figure.Time(r["latencyP50"])),
            new(">p99", r => Figure.Time(r["latencyP99"])),
        ];
        yield return Table([
            .. isTimed ? speed : [],
            new(">cmp/op", r => Figure.Short(r["comparisonsPerOp"])),
            new(">rd/op", r => Figure.Short(r["readsPerOp"])),
            new(">wr/op", r => Figure.Bytes(r["bytesWrittenPerOp"])),
        ]);
        yield return Table(
            new(">read-amp", r => Figure.Short(r["readAmp"])),
            new(">write-amp", r => Figure.Short(r["writeAmp"])),
            new(">flash", r => Figure.Short(r["flashAmp"])),
            new(">space", r => Figure.Short(r["spaceAmp"])),
            new(">cache", r => Figure.Short(r["cacheAmp"]))
        );
        if (results.Any(result => result["endurance.terabytesPerDay"] > 0))
        {
            yield return Table(
                new(">TB/day", r => Figure.Short(r["endurance.terabytesPerDay"])),
                new(">DWPD", r => Figure.Short(r["endurance.driveWritesPerDay"])),
                new(">rated years", r => Figure.Short(r["lifeYears"])),
                new(">NAND years", r => Figure.Short(r["endurance.nandLifeYears"]))
            );
            if (
                results.Any(result =>
                    result["lifeYears"] is not null && result.Case.Spec.Device.StatedCapacity() is null
                )
            )
            {
                yield return new Paragraph(
                    "A drive with no capacity is sized to the data. Set one to get a real life span."
                );
            }
        }

        yield return Table(new(isTimed ? "bottleneck" : "status", Limit), new("written by cause", Causes));
    }

    private static string Limit(CaseResult result)
    {
        string status = Names.Dashed(result.Phase.Status);
        if (result.BottleneckText() is not { } limit)
        {
            return status;
        }

        string stalls =
            result["stallShare"] >= 0.005
                ? $", stalled {Figure.Percent(result["stallShare"])}, debt {Figure.Bytes(result["debtPeak"])}"
                : "";
        return (result.Phase.Status == Status.Ok ? limit : $"{status}: {limit}") + stalls;
    }

    private static string Causes(CaseResult result)
    {
        Dictionary<string, double> causes = result.WrittenByCause();
        double total = causes.Sum(cause => cause.Value);
        return total == 0
            ? "-"
            : string.Join(
                ", ",
                causes
                    .Where(cause => cause.Value >= total / 200)
                    .OrderByDescending(cause => cause.Value)
                    .Select(cause => $"{cause.Key} {Figure.Percent(cause.Value / total)}")
            );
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
        ]);
}
