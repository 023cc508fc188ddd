using System.Globalization;
using IndexSim.Reports.Documents;
using IndexSim.Reports.Html;
using IndexSim.Studies;

namespace IndexSim.Reports.Memos;

/// <summary>
/// A decision in the words of someone who signs for it. Each part is short enough for all to fit a page.
/// </summary>
/// <param name="Lead">The recommendation and its cost, in one sentence.</param>
/// <param name="Reasons">What follows that sentence.</param>
/// <param name="Chart">The one chart, if there is anything to draw.</param>
/// <param name="Alternatives">What else was tried, and why it loses.</param>
/// <param name="Assumptions">What would change the answer.</param>
/// <param name="Subject">The result that the recommendation rests on.</param>
internal sealed record Memo(
    string Lead,
    IReadOnlyList<string> Reasons,
    Chart? Chart,
    Sheet Alternatives,
    IReadOnlyList<string> Assumptions,
    CaseResult Subject
)
{
    public const int MostAlternatives = 4;

    /// <summary>A figure in full, since a reader may not know "50k".</summary>
    public static string Number(double? figure, int decimals = 0) =>
        Math.Round(figure ?? 0, decimals).ToString("#,0.####", CultureInfo.InvariantCulture);

    /// <summary>A user's name for something, which takes a line at most.</summary>
    public static string Name(string text) => Labels.Shorten(text, 70);
}
