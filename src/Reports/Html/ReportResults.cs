using IndexSim.Reports.Documents;
using IndexSim.Reports.Views;
using IndexSim.Studies;
using IndexSim.Studies.Sizing;

namespace IndexSim.Reports.Html;

/// <summary>What a report calls each result, and which results it draws one by one.</summary>
internal sealed class ReportResults
{
    // Thirty engines on two devices: a bar chart of that many rows is about two screens tall.
    private const int MostDrawn = 60;

    private readonly Dictionary<CaseResult, int> _numbers = new(ReferenceEqualityComparer.Instance);

    public ReportResults(StudyResult study)
    {
        Study = study;
        Column<CaseResult>[] optionalKeys = [ResultColumns.Device, ResultColumns.Phase];
        Axes = [.. ResultColumns.Swept(study).Where(axis => Varies(axis.Column))];
        Keys = [ResultColumns.Engine, .. optionalKeys.Where(Varies), .. Axes.Select(axis => axis.Column)];

        // The numbers that the tables of candidates give. With several questions they would repeat.
        if (SizingQuestion.Of(study) is [var only])
        {
            foreach ((int index, CaseResult candidate) in only.Candidates.Index())
            {
                _numbers[candidate] = index + 1;
            }
        }

        CaseResult[] measured = [.. study.Results.Where(result => result.Phase.Metrics.Count > 0)];
        if (study.Study.IsSizing)
        {
            measured =
            [
                .. measured.OrderBy(result => result.Sizing!.Verdict).ThenBy(result => result.Sizing!.Cost.Total),
            ];
        }

        Drawn = [.. measured.Take(MostDrawn)];
        string omission = $"Only the first {MostDrawn} of {Figure.Count(measured.Length, "result")} are drawn here.";
        Omissions = measured.Length > MostDrawn ? [new Paragraph(omission)] : [];
    }

    public StudyResult Study { get; }

    /// <summary>The swept paths that take more than one value.</summary>
    public IReadOnlyList<(string Path, Column<CaseResult> Column)> Axes { get; }

    /// <summary>The engine, and whatever else tells one result from another.</summary>
    public IReadOnlyList<Column<CaseResult>> Keys { get; }

    public IReadOnlyList<CaseResult> Drawn { get; }

    /// <summary>A note if <see cref="Drawn"/> leaves results out.</summary>
    public IReadOnlyList<Block> Omissions { get; }

    /// <summary>A result's value of each key, with the key's name where the value alone would say nothing.</summary>
    public static string Label(CaseResult result, IEnumerable<Column<CaseResult>> keys)
    {
        string Part(Column<CaseResult> key) =>
            key.Header is ['>', .. var name] ? $"{name} {key.Cell(result)}" : key.Cell(result);
        return string.Join(", ", keys.Select(Part));
    }

    public string Label(CaseResult result) =>
        (_numbers.TryGetValue(result, out int number) ? $"#{number} " : "") + Label(result, Keys);

    private bool Varies(Column<CaseResult> column) => Study.Results.DistinctBy(column.Cell).Skip(1).Any();
}
