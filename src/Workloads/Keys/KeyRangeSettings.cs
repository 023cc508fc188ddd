using IndexSim.Core;

namespace IndexSim.Workloads;

/// <summary>The hotness model of db_bench's mixgraph. The defaults are the flags that it is usually run with.</summary>
public sealed record KeyRangeSettings
{
    [Setting("Equal ranges of adjacent keys (keyrange_num).", Min = 1, Max = 100_000)]
    public int Count { get; init; } = 30;

    [Setting(
        "The i-th hottest range has the weight a exp(b i) + c exp(d i) (keyrange_dist_a).",
        Unit.Number,
        Min = 1e-9,
        Max = 1e9
    )]
    public double A { get; init; } = 14.18;

    [Setting("See a (keyrange_dist_b).", Unit.Number, Min = -100, Max = 0)]
    public double B { get; init; } = -2.917;

    [Setting("See a (keyrange_dist_c).", Unit.Number, Max = 1e9)]
    public double C { get; init; } = 0.0164;

    [Setting("See a (keyrange_dist_d).", Unit.Number, Min = -100, Max = 0)]
    public double D { get; init; } = -0.08082;

    [Setting(
        "Within a range, the n hottest keys get keyA n^keyB of the operations (key_dist_a). 0 makes them equal.",
        Unit.Number,
        Max = 1
    )]
    public double KeyA { get; init; } = 0.002312;

    [Setting("See keyA (key_dist_b).", Unit.Number, Max = 10)]
    public double KeyB { get; init; } = 0.3467;
}
