using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Core.Units;
using IndexSim.Models.Lsm.Files;
using IndexSim.Models.Miniatures;

namespace IndexSim.Models.Lsm;

/// <summary>Describes an LSM tree at full size.</summary>
internal static class LsmShape
{
    public static IndexShape Describe(LsmTree tree)
    {
        IReadOnlyList<Run> runs = tree.Policy.Runs;
        LevelShape[] levels = [.. Levels(tree)];
        LevelShape[] blobs = tree.Blobs?.Describe() is { Count: > 0 } shape ? [shape] : [];

        // The one read that a get is allowed goes to a blob, or else to the oldest run.
        long CacheNeeded(Run run, FileSizes file) =>
            blobs.Length > 0 ? file.Index + file.RawData : file.CacheNeeded(isOldest: run == runs[^1]);
        var cacheNeeded = new ScaledBytes(runs.Sum(run => run.Files().Sum(file => CacheNeeded(run, file.Sizes))));

        var structure = new Dictionary<string, double>
        {
            [Metric.Levels.Key] = levels.Length,
            [Metric.Runs.Key] = runs.Count,
            [Metric.Files.Key] = RealFiles(runs),
        };
        return new IndexShape(tree.Miniature.AtFullSize(cacheNeeded), structure, [.. levels, .. blobs]);
    }

    // L0 is listed even when it is empty. The levels in use are numbered on from it.
    private static IEnumerable<LevelShape> Levels(LsmTree tree)
    {
        IReadOnlyList<Run> runs = tree.Policy.Runs;
        IEnumerable<int> levels = runs.Select(run => run.Level).Prepend(0).Distinct();
        foreach ((int number, int level) in levels.Index())
        {
            Run[] own = [.. runs.Where(run => run.Level == level)];
            double bytes = tree.Miniature.AtFullSize(own.Total(run => run.Bytes));
            yield return new LevelShape($"L{number}", RealFiles(own), bytes);
        }
    }

    private static double RealFiles(IEnumerable<Run> runs) => Math.Round(runs.Sum(run => run.RealFiles));
}
