using IndexSim.Core;

namespace IndexSim.Workloads.Keys;

/// <summary>
/// A generalised Pareto distribution as db_bench draws it: rounded up, and taken modulo <paramref name="Wrap"/>.
/// </summary>
internal readonly record struct Pareto(double K, double Sigma, int Wrap)
{
    // The mean is only used for planning, so this many points are assumed to be enough.
    private const int Quantiles = 4096;

    public int Next(RandomStream random) => Exceeded(1 - random.NextShare());

    public double Mean()
    {
        double sum = 0;
        for (int i = 0; i < Quantiles; i++)
        {
            sum += Exceeded((i + 0.5) / Quantiles);
        }

        return sum / Quantiles;
    }

    // The value that this share of all draws exceed.
    private int Exceeded(double share)
    {
        if (Wrap == 0)
        {
            return 0;
        }

        double value = Sigma * (Math.Pow(share, -K) - 1) / K;
        return (int)(Math.Ceiling(value) % Wrap);
    }
}
