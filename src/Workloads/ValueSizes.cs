using IndexSim.Core;

namespace IndexSim.Workloads;

/// <summary>Draws value sizes that vary, from a table of samples whose mean is the data's value size.</summary>
internal sealed class ValueSizes
{
    // This many are assumed to stand for the whole distribution.
    private const int Samples = 1 << 14;

    // Each step halves the interval, so this many leave less of it than a double can hold.
    private const int BisectionSteps = 64;

    private readonly RandomStream _random;
    private readonly int[] _sizes;

    public ValueSizes(DataSettings data, long seed)
    {
        _random = new RandomStream(seed, "value sizes");
        _sizes = data.ValueDistribution == ValueDistribution.Uniform ? Uniform(data) : LogNormal(data);
    }

    public int Next() => _sizes[_random.NextBelow(Samples)];

    private static int[] Uniform(DataSettings data)
    {
        int reach = data.LargestDrawn - data.ValueSize;
        int smallest = data.ValueSize - reach;
        double distinctSizes = (2.0 * reach) + 1;
        int[] sizes = new int[Samples];
        for (int i = 0; i < Samples; i++)
        {
            double quantile = (i + 0.5) / Samples;
            sizes[i] = smallest + (int)(quantile * distinctSizes);
        }

        return sizes;
    }

    // Cutting the tails off moves the mean, so the median that restores it is found by bisection.
    private int[] LogNormal(DataSettings data)
    {
        double[] factors = new double[Samples];
        for (int i = 0; i < Samples; i++)
        {
            factors[i] = Math.Exp(data.ValueSigma * NextNormal());
        }

        int smallest = data.SmallestValue;
        int largest = data.LargestDrawn;
        int[] Sizes(double median) =>
            Array.ConvertAll(factors, factor => (int)Math.Clamp(Math.Round(median * factor), smallest, largest));

        double low = 0;
        double high = largest / factors.Min();
        for (int step = 0; step < BisectionSteps; step++)
        {
            double middle = (low + high) / 2;
            if (Sizes(middle).Average() < data.ValueSize)
            {
                low = middle;
            }
            else
            {
                high = middle;
            }
        }

        return Sizes(high);
    }

    // Box and Muller's transform.
    private double NextNormal() => Math.Sqrt(_random.NextExponential(2)) * Math.Cos(Math.Tau * _random.NextShare());
}
