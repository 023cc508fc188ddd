using IndexSim.Core;

namespace IndexSim.Workloads.Transactions;

/// <summary>Which rows of one table are chosen. A key that is left out has the value of the level above.</summary>
public sealed record SkewSettings
{
    [Setting("Which of the table's rows are chosen. By default, as in the rest of the table or workload.")]
    public Distribution? Distribution { get; init; }

    [Setting("The Zipf exponent, if it differs.", Unit.Number, Max = 10)]
    public double? Theta { get; init; }

    [Setting("For hotspot, the share of rows that are hot. For recent, the mean age of a chosen row.", Unit.Share)]
    public double? HotRows { get; init; }

    [Setting("For hotspot, the share of operations on hot rows.", Unit.Share)]
    public double? HotOperations { get; init; }

    internal MixSettings Over(MixSettings outer) =>
        outer with
        {
            Distribution = Distribution ?? outer.Distribution,
            Theta = Theta ?? outer.Theta,
            HotRows = HotRows ?? outer.HotRows,
            HotOperations = HotOperations ?? outer.HotOperations,
        };
}
