using IndexSim.Core;

namespace IndexSim.Workloads;

/// <summary>Draws value sizes that vary, from a table of samples whose mean is the data's value size.</summary>
internal sealed class ValueSizes
{
    private const int Samples = 1 << 14;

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
        return
        [
            .. Enumerable
                .Range(0, Samples)
                .Select(i => data.ValueSize - reach + (int)((i + 0.5) / Samples * ((2.0 * reach) + 1))),
        ];
    }

    // Cutting the tails off moves the mean, so the median that restores it is found by bisection.
    private int[] LogNormal(DataSettings data)
    {
        double[] factors = [.. Enumerable.Range(0, Samples).Select(_ => Math.Exp(data.ValueSigma * NextNormal()))];
        int smallest = data.SmallestValue;
        int largest = data.LargestDrawn;
        int[] Sizes(double median) =>
            Array.ConvertAll(factors, factor => (int)Math.Clamp(Math.Round(median * factor), smallest, largest));

        double low = 0;
        double high = largest / factors.Min();
        for (int step = 0; step < 64; step++)
        {
            double middle = (low + high) / 2;
            (low, high) = Sizes(middle).Average() < data.ValueSize ? (middle, high) : (low, middle);
        }

        return Sizes(high);
    }

    // Box and Muller's transform.
    private double NextNormal() => Math.Sqrt(_random.NextExponential(2)) * Math.Cos(Math.Tau * _random.NextShare());
}
