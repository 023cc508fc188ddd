using System.Text.Json.Nodes;
using IndexSim.Core.Metrics;
using IndexSim.Workloads;

namespace IndexSim.Studies.Fitting;

/// <summary>
/// The unknowns that set one shape's skew. A table gets numbers of its own if a figure is about it alone, and all the
/// other tables share theirs.
/// </summary>
internal sealed class SkewUnknowns
{
    // A level of -9 leaves one miss in 8,000.
    private const double LeastLevel = -9;

    // Writes are taken to be skewed like reads unless they differ by more than this, as a level.
    private const double LeastWriteShift = 0.04;

    private readonly Shape _shape;
    private readonly OpenValues _open;

    private readonly Dictionary<SkewedTable, int> _levels = [];
    private readonly Dictionary<SkewedTable, int> _tails = [];
    private readonly int? _writeShift;

    /// <param name="shape">The shape.</param>
    /// <param name="open">What may be moved.</param>
    /// <param name="targets">The figures to meet.</param>
    /// <param name="add">Adds an unknown to the search, and gives its place.</param>
    public SkewUnknowns(Shape shape, OpenValues open, IReadOnlyList<Target> targets, Func<Unknown, int> add)
    {
        _shape = shape;
        _open = open;

        string? Own(SkewedTable table, Influence influence) =>
            targets.Any(target => target.Influence == influence && IsAbout(target, table)) ? table.Name : null;

        foreach (IGrouping<string?, SkewedTable> tables in open.Tables.GroupBy(table => Own(table, Influence.Misses)))
        {
            int place = add(
                new Unknown(LeastLevel, 0, Usual: 0, Spread: 5, target =>
                    tables.Sum(table => LevelSlope(target, table))
                )
            );
            tables.ToList().ForEach(table => _levels[table] = place);
        }

        bool hasOtherCache = targets.Any(target => (target.Expected.Cache ?? open.Cache) != open.Cache);
        foreach (
            IGrouping<string?, SkewedTable> tables in open.Tables.GroupBy(table => Own(table, Influence.IndexMisses))
        )
        {
            if (shape.Tail is { } tail && (tables.Key is not null || hasOtherCache))
            {
                int place = add(
                    new Unknown(0, 1, tail, Spread: 0.5, target => tables.Sum(table => TailSlope(target, table)))
                );
                tables.ToList().ForEach(table => _tails[table] = place);
            }
        }

        bool HasBoth(params Influence[] both) => both.All(one => targets.Any(target => target.Influence == one));
        if (open.Tables.Any(CanShiftWrites) && HasBoth(Influence.Misses, Influence.Writes))
        {
            _writeShift = add(new Unknown(LeastLevel, -LeastLevel, Usual: 0, Spread: 0.5, WriteShiftSlope));
        }
    }

    /// <summary>Each table's keys at a point of the search.</summary>
    public IEnumerable<(string? Table, JsonObject Keys)> At(double[] point)
    {
        foreach (SkewedTable table in _open.Tables)
        {
            Distribution usual = _shape.Of(table);
            double level = point[_levels[table]];
            double tail = _tails.TryGetValue(table, out int place) ? point[place] : _shape.Tail ?? 0;
            double shift = _writeShift is { } shifted && CanShiftWrites(table) ? point[shifted] : 0;
            JsonObject keys = table.Keys(usual, level, tail);
            JsonObject ofWrites = table.Keys(usual, level + shift, tail);
            if (Math.Abs(Math.Min(0, level + shift) - level) > LeastWriteShift && !JsonNode.DeepEquals(keys, ofWrites))
            {
                keys["writes"] = ofWrites;
            }

            yield return (table.Name, keys);
        }
    }

    private static bool IsAbout(Target target, SkewedTable table) =>
        table.Name is { } name && target.Table == MetricFamily.MemberFor(name);

    private bool CanShiftWrites(SkewedTable table) =>
        table is { Changes: > 0, Name: { } name } && _open.OwnWrites.Contains(name);

    private double ShareOfMisses(SkewedTable table) =>
        (table.UniformMisses + 1e-12) / _open.Tables.Sum(one => one.UniformMisses + 1e-12);

    // A table that the cache holds still has its pages written by checkpoints, though less often.
    private double ShareOfWrites(SkewedTable table)
    {
        static double Writes(SkewedTable one) => one.Changes * (0.1 + (one.UniformMisses / (one.Reads + one.Changes)));
        return Writes(table) / Math.Max(1e-12, _open.Tables.Sum(Writes));
    }

    // The slopes are only first guesses, which the search corrects. None of them reaches a result.
    private double LevelSlope(Target target, SkewedTable table) =>
        target switch
        {
            { Table: not null } => IsAbout(target, table) ? 1 : 0,
            { Influence: Influence.Misses } => ShareOfMisses(table),
            { Influence: Influence.Writes } => 0.7 * ShareOfWrites(table),
            { Influence: Influence.Log } => 0.1 * ShareOfWrites(table),
            { Influence: Influence.Throughput } => -0.5 * ShareOfMisses(table),
            { Influence: Influence.Latency } => 0.5 * ShareOfMisses(table),
            { IsRequired: true } => 0.2 * ShareOfMisses(table),
            _ => 0,
        };

    // Cold rows go on missing in a larger cache. An index has few pages, so to it the same cache is a larger one.
    private double TailSlope(Target target, SkewedTable table) =>
        target switch
        {
            { Influence: Influence.IndexMisses } => IsAbout(target, table) ? 1.5 : 0,
            { Influence: Influence.Misses, Expected.Cache: { } cache } => Math.Log((double)cache / _open.Cache)
                * ShareOfMisses(table),
            _ => 0,
        };

    private double WriteShiftSlope(Target target) =>
        _open
            .Tables.Where(CanShiftWrites)
            .Sum(table =>
                target.Influence is Influence.Writes or Influence.Log
                    ? LevelSlope(target, table)
                    : LevelSlope(target, table) * table.Changes / (table.Reads + table.Changes)
            );
}
