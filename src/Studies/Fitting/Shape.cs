using IndexSim.Workloads;

namespace IndexSim.Studies.Fitting;

/// <summary>
/// One way in which keys might be skewed. Several can give the same counters, and differ with another cache.
/// </summary>
/// <param name="Name">What results call it.</param>
/// <param name="Tail">For a hot spot, the share of the misses that are of cold rows.</param>
internal sealed record Shape(string Name, double? Tail)
{
    /// <summary>
    /// The first is the commonest in practice. The others are the extremes: a larger cache does least for cold rows
    /// that are all alike, and most if there are no accesses to cold rows at all.
    /// </summary>
    public static IReadOnlyList<Shape> All { get; } =
    [new("zipfian", null), new("hot spot", Tail: 0.99), new("working set", Tail: 0)];

    public bool IsExtreme => All.Skip(1).Contains(this);

    /// <summary>Rows that are added to a table are usually the ones that are then read.</summary>
    public Distribution Of(SkewedTable table) =>
        Tail is not null ? Distribution.Hotspot
        : table.Grows ? Distribution.Recent
        : Distribution.Zipfian;
}
