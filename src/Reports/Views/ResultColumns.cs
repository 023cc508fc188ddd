using IndexSim.Core.Metrics;
using IndexSim.Reports.Documents;
using IndexSim.Studies;

namespace IndexSim.Reports.Views;

/// <summary>The columns of a table of results. A metric's column follows from its declaration.</summary>
internal static class ResultColumns
{
    public static Column<CaseResult> Engine { get; } = new("engine", result => result.Case.Engine);

    public static Column<CaseResult> Device { get; } = new("device", result => result.Case.Device);

    public static Column<CaseResult> Phase { get; } = new("phase", result => result.Phase.Phase);

    public static Column<CaseResult> Of(Metric metric) => new(">" + metric.Heading, result => result.Text(metric));

    /// <summary>Columns with short headings, for a table that has to fit a terminal.</summary>
    public static IEnumerable<Column<CaseResult>> Narrow(params Metric[] metrics) =>
        metrics.Select(metric => Of(metric) with { Header = ">" + metric.ShortHeading });

    /// <summary>A column for each swept path, headed by as much of its end as tells it from the others.</summary>
    public static IEnumerable<(string Path, Column<CaseResult> Column)> Swept(StudyResult study)
    {
        static string LastKey(string path) => path.Split('.')[^1];

        string[] paths = [.. study.Study.Cases[0].Sweep.Select(value => value.Key)];
        foreach (string path in paths)
        {
            bool isLastKeyUnique = paths.Count(other => LastKey(other) == LastKey(path)) == 1;
            string heading = isLastKeyUnique ? LastKey(path) : path;
            yield return (path, new Column<CaseResult>(">" + heading, result => SweptValue(result, path)));
        }
    }

    private static string SweptValue(CaseResult result, string path) =>
        Document.Cell(result.Case.Sweep[path]).Replace("\"", "", StringComparison.Ordinal);
}
