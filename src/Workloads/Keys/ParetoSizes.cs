using IndexSim.Core;
using IndexSim.Workloads.Keys;

namespace IndexSim.Workloads;

/// <summary>Value sizes with a heavy tail. The defaults are those of db_bench's mixgraph.</summary>
public sealed record ParetoSizes
{
    [Setting("Whether writes draw their sizes from a generalised Pareto distribution, in place of the data's.")]
    public bool Pareto { get; init; }

    [Setting("The shape (value_k).", Unit.Number, Min = 0.001, Max = 10)]
    public double K { get; init; } = 0.2615;

    [Setting("The scale, in bytes (value_sigma).", Unit.Number, Min = 0.001, Max = 1e7)]
    public double Sigma { get; init; } = 25.45;

    [Setting("Smaller sizes are raised to this.", Unit.Bytes, Max = 16 * Size.MiB)]
    public int Least { get; init; } = 10;

    [Setting("Sizes are taken modulo this (mix_max_value_size).", Unit.Bytes, Min = 1, Max = 16 * Size.MiB)]
    public int Wrap { get; init; } = 1024;

    internal int? Next(RandomStream random)
    {
        if (!Pareto)
        {
            return null;
        }

        int size = new Pareto(K, Sigma, Wrap).Next(random);
        return Math.Max(Least, size);
    }
}
