using MathNet.Numerics.Distributions;
using MathNet.Numerics.Statistics;

namespace IndexSim.Host.Measuring;

/// <summary>
/// One figure over ten consecutive batches of a run, which are long enough to be treated as independent.
/// </summary>
internal sealed class BatchMeans
{
    // Ten is the usual choice: with more they are too short to be independent, and with fewer the interval is wide.
    private const int Batches = 10;

    private readonly double[] _means;

    public BatchMeans(
        IReadOnlyList<Snapshot> snapshots,
        Func<Snapshot, double> numerator,
        Func<Snapshot, double> denominator
    )
    {
        int size = (snapshots.Count - 1) / Batches;
        _means = new double[Batches];
        for (int batch = 0; batch < Batches; batch++)
        {
            Snapshot start = snapshots[batch * size];
            Snapshot end = snapshots[(batch + 1) * size];
            _means[batch] = (numerator(end) - numerator(start)) / (denominator(end) - denominator(start));
        }
    }

    /// <summary>For a figure that each slice has of its own.</summary>
    public BatchMeans(IReadOnlyList<Snapshot> snapshots, Func<Snapshot, double> figure) =>
        _means = [.. snapshots.Skip(1).Chunk((snapshots.Count - 1) / Batches).Select(batch => batch.Average(figure))];

    public double Mean => _means.Mean();

    /// <summary>
    /// Half the width of the 95% confidence interval; not a number if some batch had nothing to measure.
    /// </summary>
    public double HalfWidth =>
        StudentT.InvCDF(0, 1, Batches - 1, 0.975) * _means.StandardDeviation() / Math.Sqrt(Batches);

    /// <summary>
    /// How much the second half differs from the first, as a share of the first, or 0 if noise can explain it.
    /// </summary>
    public double Drift
    {
        get
        {
            const int Half = Batches / 2;
            double[] early = _means[..Half];
            double[] late = _means[Half..];
            double change = late.Mean() - early.Mean();
            double noise =
                StudentT.InvCDF(0, 1, Batches - 2, 0.995) * Math.Sqrt((early.Variance() + late.Variance()) / Half);
            return Math.Abs(change) > noise ? change / early.Mean() : 0;
        }
    }
}
