using IndexSim.Core;
using IndexSim.Models.Shared;

namespace IndexSim.Models.Miniatures;

/// <summary>
/// The real pages on the path that a write copies, in the miniature of a copy-on-write tree. Its upper pages have fewer
/// twins than its leaves, and its root also stands for the levels that it lacks.
/// </summary>
/// <param name="context">Gives the scale.</param>
/// <param name="levels">The tree's pages, leaves first.</param>
/// <param name="atFullSize">How many pages the real tree has on each level.</param>
internal sealed class PathTwins(
    StoreContext context,
    Func<TreePage[][]> levels,
    Func<TreePage[][], List<double>> atFullSize
)
{
    // The levels are counted again once the tree has grown or shrunk by this share.
    private const double Drift = 0.03;

    private readonly TwinChooser _chooser = new(context);
    private (long First, double Count)[] _twins = [];
    private (int Pages, int Height) _counted;

    /// <summary>The real tree's height.</summary>
    public int Height => _twins.Length;

    /// <summary>Chooses the path for a write.</summary>
    /// <param name="key">The key that is written.</param>
    /// <param name="pages">How many pages the miniature's tree has.</param>
    /// <param name="height">How many levels it has.</param>
    public void Choose(long key, int pages, int height)
    {
        if (height != _counted.Height || Math.Abs(pages - _counted.Pages) > Drift * pages)
        {
            _counted = (pages, height);
            CountTwins();
        }

        _chooser.Choose(key);
    }

    /// <summary>The twin on the path. On a level above the miniature's root, it is one of the root's.</summary>
    public long TwinOn(int level)
    {
        (long first, double count) = _twins[Math.Min(level, Height - 1)];
        return first + (long)(_chooser.Position * count);
    }

    private void CountTwins()
    {
        TreePage[][] own = levels();
        List<double> real = atFullSize(own);
        _twins = new (long, double)[real.Count];
        for (int level = 0; level < real.Count; level++)
        {
            _twins[level] =
                level < own.Length
                    ? (0, real[level] / own[level].Length)
                    : (_twins[level - 1].First + (long)_twins[level - 1].Count, real[level]);
        }
    }
}
