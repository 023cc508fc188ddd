namespace IndexSim.Workloads.LinkBench;

/// <summary>
/// How many links each node has. A node takes the middle of its own stratum of the distribution, so a miniature with
/// few nodes still has its share of the heavy tail, and no luck.
/// </summary>
internal static class Degrees
{
    public const int Types = 2;

    /// <summary>Links that are loaded for each node, for planning.</summary>
    public const double MeanLinks = 4.4;

    // The tail is cut here, since a power law has no end.
    private const int LargestDegree = 961_963;

    // Past the last point, a power law. With this exponent the mean degree is that of the whole file, 4.1.
    private const double TailExponent = 1.6;

    // The share of nodes with more links than each degree, from LinkBench's Distribution.dat. A power law joins the
    // points.
    private static readonly (int Degree, double Above)[] Points =
    [
        (0, 0.547),
        (1, 0.225),
        (2, 0.130),
        (3, 0.080),
        (5, 0.042),
        (10, 0.017),
        (100, 0.0017),
        (1000, 0.00049),
        (10_000, 0.00005),
    ];

    private static readonly double[] InverseExponents = [.. Points.Select((_, point) => 1 / ExponentAfter(point))];

    /// <summary>The degree of the node at a rank, where 0 has the most links.</summary>
    public static int Of(long rank, long nodes)
    {
        double above = (rank + 0.5) / nodes;
        int last = Points.Length - 1;
        while (last >= 0 && Points[last].Above <= above)
        {
            last--;
        }

        if (last < 1)
        {
            return last + 1;
        }

        (int degree, double share) = Points[last];
        double estimate = degree * Math.Pow(share / above, InverseExponents[last]);
        return (int)Math.Min(LargestDegree, Math.Ceiling(estimate));
    }

    /// <summary>
    /// LinkBench's loader rounds both types' shares up for most degrees, so it loads a few more links than the degree
    /// says.
    /// </summary>
    public static int OfType(int degree, int type)
    {
        int evenShare = degree / Types;
        return type < degree - evenShare ? evenShare + 1 : evenShare;
    }

    // The exponent of the power law that runs from a point to the next.
    private static double ExponentAfter(int point)
    {
        if (point == Points.Length - 1)
        {
            return TailExponent;
        }

        (int degree, double above) = Points[point];
        (int nextDegree, double nextAbove) = Points[point + 1];
        return Math.Log(above / nextAbove, (double)nextDegree / degree);
    }
}
