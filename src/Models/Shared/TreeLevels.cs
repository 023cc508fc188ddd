using IndexSim.Core;
using IndexSim.Core.Metrics;

namespace IndexSim.Models.Shared;

/// <summary>The levels of a tree of pages, as counts from the leaves up.</summary>
internal static class TreeLevels
{
    public static string Name(int level) => level == 0 ? "leaves" : $"inner {level}";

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

    public static Dictionary<string, double> Structure(List<double> pages, double fill) =>
        new()
        {
            [Metric.Height.Key] = pages.Count,
            [Metric.LeafPages.Key] = pages[0],
            [Metric.LeafFill.Key] = fill,
        };

    /// <summary>From the root down.</summary>
    public static List<LevelShape> Shapes(List<double> pages, Func<int, int> pageSize) =>
        [.. pages.Select((count, level) => new LevelShape(Name(level), count, count * pageSize(level))).Reverse()];

    public static IReadOnlyList<PictureRow> Draw(IEnumerable<TreePage[]> levels) =>
        [.. levels.Reverse().Select(DrawLevel)];

    private static PictureRow DrawLevel(TreePage[] pages)
    {
        bool areLeaves = pages[0].Level == 0;

        // An inner page's first key is not a separator.
        int firstKey = areLeaves ? 0 : 1;
        return new PictureRow(areLeaves ? "leaves" : "inner", [.. pages.Select(page => page.Names(firstKey))]);
    }
}
