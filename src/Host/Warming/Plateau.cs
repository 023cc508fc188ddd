namespace IndexSim.Host.Warming;

/// <summary>
/// Tells when ageing has nothing more to change: its cost and the space in use have been level for as long as they
/// took to get there. docs/performance.md compares runs that stop at that point with runs that go on.
/// </summary>
internal sealed class Plateau
{
    // Assumed: a shorter part is too noisy to judge by, and a small case has little time to save.
    private const int FewestWrites = 50_000;

    // Assumed: a part with fewer flushes and merges than this shows where it ends in their cycle.
    private const int FewestCycles = 8;

    private const int FewestParts = 4;

    // Parts of a steady leveled tree differ by up to about this share in what they write.
    private const double WrittenSpread = 0.02;

    // Space has far less noise. A level that is still filling adds about three times this share in each part.
    private const double SpaceSpread = 0.001;

    private readonly List<AgeingCost> _parts = [];

    public bool IsReached =>
        _parts.Count >= FewestParts
        && IsLevel(part => part.Written, WrittenSpread)
        && IsLevel(part => part.Space, SpaceSpread);

    /// <summary>Whether parts of so many writes are long enough to judge by.</summary>
    public static bool CanTell(long writes, long writesPerCycle) =>
        writes >= Math.Max(FewestWrites, FewestCycles * writesPerCycle);

    public void Add(AgeingCost part) => _parts.Add(part);

    private bool IsLevel(Func<AgeingCost, double> figure, double spread)
    {
        double[] laterHalf = [.. _parts.Skip(_parts.Count / 2).Select(figure)];
        return laterHalf.Max() - laterHalf.Min() <= spread * laterHalf.Max();
    }
}
