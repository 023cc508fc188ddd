using IndexSim.Reports.Documents;
using Spectre.Console.Rendering;

namespace IndexSim.Cli.Output;

/// <summary>
/// Fits a table's columns to a terminal by wrapping long text between its words. A table that cannot fit without
/// breaking a word or a number is left too wide.
/// </summary>
internal static class ColumnWidths
{
    /// <summary>The space between two columns.</summary>
    public const int Gap = 2;

    // A column whose cells all fit this many letters is wrapped only as a last resort, so that names stay whole.
    private const int ShortCell = 24;

    public static int[] Of(Sheet sheet, int room)
    {
        int[] columns = [.. Enumerable.Range(0, sheet.Headers.Count)];
        IEnumerable<string> Cells(int column) =>
            sheet.Rows.Select(row => PlainText.Sanitise(row[column])).Append(sheet.Header(column));

        int[] widths = [.. columns.Select(column => Cells(column).Max(Width))];
        int[] longestWords =
        [
            .. columns.Select(column => Cells(column).SelectMany(cell => cell.Split(' ')).Max(Width)),
        ];
        int[] text = [.. columns.Where(column => !sheet.IsFigure(column))];
        int[] prose = [.. text.Where(column => widths[column] > ShortCell)];

        void Narrow(int[] choices)
        {
            while (Total(widths) > room)
            {
                int[] loose = [.. choices.Where(column => widths[column] > longestWords[column])];
                if (loose.Length == 0)
                {
                    return;
                }

                widths[loose.MaxBy(column => widths[column])]--;
            }
        }

        Narrow(prose);
        Narrow(text);
        return widths;
    }

    public static int Total(int[] widths) => widths.Sum() + (Gap * (widths.Length - 1));

    private static int Width(string text) => new Segment(text).CellCount();
}
