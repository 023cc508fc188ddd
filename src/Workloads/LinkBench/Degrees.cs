namespace IndexSim.Workloads;

/// <summary>
/// How many links each node has. A node takes the middle of its own stratum of the distribution, so a miniature with
/// few nodes still has its share of the heavy tail, and no luck.
/// </summary>
internal static class Degrees
{
    public const int Types = 2;

    /// <summary>Links that are loaded for each node, for planning.</summary>
    public const double MeanLinks = 4.4;

    private const int Largest = 961_963;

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
        double exponent =
            last == Points.Length - 1
                ? TailExponent
                : Math.Log(share / Points[last + 1].Above, (double)Points[last + 1].Degree / degree);
        return (int)Math.Min(Largest, Math.Ceiling(degree * Math.Pow(share / above, 1 / exponent)));
    }

    /// <summary>
    /// LinkBench's loader rounds both types' shares up for most degrees, so it loads a few more links than the degree
    /// says.
    /// </summary>
    public static int OfType(int degree, int type) => (degree / Types) + (type < degree - (degree / Types) ? 1 : 0);
}
