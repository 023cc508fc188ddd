using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>The levels of a tree of pages, as counts from the leaves up.</summary>
internal static class TreeLevels
{
    // With fewer parents than this, the last one's fill would distort their mean.
    private const int FewestParents = 8;

    public static string Name(int level) => level == 0 ? "leaves" : $"inner {level}";

    /// <summary>A miniature's tree has to keep many leaves.</summary>
    public static long MaxScale(int pageSize, DataSettings data) => (long)(data.Bytes / pageSize / 256);

    /// <summary>Adds levels above the given ones until there is a single root.</summary>
    public static List<double> UpToRoot(IEnumerable<double> lowest, double fanout)
    {
        List<double> pages = [.. lowest];
        while (pages[^1] > 1)
        {
            pages.Add(Math.Ceiling(pages[^1] / Math.Max(2, fanout)));
        }

        return pages;
    }

    /// <summary>
    /// A miniature lacks the top levels. They are extrapolated with its fanout or, if it has too few inner pages to
    /// tell, its fill.
    /// </summary>
    public static List<double> AtFullSize(TreePage[][] levels, Scale scale, double fill, double childrenInFullPage) =>
        UpToRoot(
            scale == Scale.Full ? levels.Select(level => (double)level.Length) : [scale.Grow(levels[0].Length)],
            levels.Length > 1 && levels[1].Length >= FewestParents
                ? (double)levels[0].Length / levels[1].Length
                : Math.Max(fill, 0.5) * childrenInFullPage
        );

    public static Dictionary<string, double> Structure(List<double> pages, double fill) =>
        new()
        {
            ["height"] = pages.Count,
            ["leafPages"] = pages[0],
            ["leafFill"] = fill,
        };

    /// <summary>From the root down.</summary>
    public static List<LevelShape> Shapes(List<double> pages, Func<int, int> pageSize) =>
        [.. pages.Select((count, level) => new LevelShape(Name(level), count, count * pageSize(level))).Reverse()];

    public static IReadOnlyList<PictureRow> Draw(IEnumerable<TreePage[]> levels) =>
        [
            .. levels
                .Reverse()
                .Select(level => new PictureRow(
                    level[0].Level == 0 ? "leaves" : "inner",
                    [.. level.Select(page => page.Names(Math.Min(1, page.Level)))]
                )),
        ];
}
