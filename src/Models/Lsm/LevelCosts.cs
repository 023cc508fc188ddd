using IndexSim.Core;
using IndexSim.Core.Metrics;

namespace IndexSim.Models.Lsm;

/// <summary>
/// What each level of one tree has cost: the comparisons of gets, seeks and merges, and the bytes written into it.
/// </summary>
internal sealed class LevelCosts(Steps steps)
{
    /// <summary>Its depth. L0's is 0.</summary>
    public const int Memtable = -1;

    private Costs[] _levels = [];
    private double _mark;

    public double Gets { get; set; }

    public double Seeks { get; set; }

    public double Puts { get; set; }

    public double BytesPut { get; set; }

    public ref Costs this[int depth]
    {
        get
        {
            if (depth + 1 >= _levels.Length)
            {
                Array.Resize(ref _levels, depth + 2);
            }

            return ref _levels[depth + 1];
        }
    }

    /// <summary>The comparisons that the running operation has made since the last call.</summary>
    public double Lap()
    {
        double last = _mark;
        _mark = steps.Tally[Counter.Comparisons];
        return _mark - last;
    }

    public IEnumerable<RunningTotal> Totals() => _levels.SelectMany(TotalsOf);

    private RunningTotal[] TotalsOf(Costs costs, int place)
    {
        string level = place == 0 ? "memtable" : $"L{place - 1}";
        RunningTotal[] totals =
        [
            new(Metric.GetComparisonsByLevel[level].Name, costs.Get, Gets),
            new(Metric.SeekComparisonsByLevel[level].Name, costs.Seek, Seeks),
            new(Metric.InsertComparisonsByLevel[level].Name, costs.Insert, Puts),
            new(Metric.WriteAmpByLevel[level].Name, costs.Written, BytesPut),
        ];

        // Nothing is written to a device for the memtable.
        return place == 0 ? totals[..^1] : totals;
    }

    internal struct Costs
    {
        public double Get;
        public double Seek;
        public double Insert;
        public double Written;
    }
}
