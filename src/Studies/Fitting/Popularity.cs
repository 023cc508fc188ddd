namespace IndexSim.Studies.Fitting;

/// <summary>
/// A table's rows in bands of equal popularity. It estimates how often an access finds its page unused for a while,
/// which is Che's approximation of a miss. That only steers a fit from one simulation to the next.
/// </summary>
/// <param name="Bands">Each band's share of the rows, and its share of the accesses.</param>
/// <param name="AreAdjacent">Whether rows of like popularity share their pages.</param>
internal sealed record Popularity(IReadOnlyList<(double Rows, double Accesses)> Bands, bool AreAdjacent)
{
    // Enough for neighbouring bands to differ by a factor under two, in a table of any size.
    private const int BandCount = 64;

    public static Popularity Uniform { get; } = new([(1, 1)], AreAdjacent: true);

    public static Popularity Zipf(double rows, double theta, bool areAdjacent)
    {
        // The integral of x^-theta from a half, whose limit at 1 is a logarithm.
        double Area(double x) =>
            Math.Abs(1 - theta) < 1e-6 ? Math.Log(x + 0.5) : Math.Pow(x + 0.5, 1 - theta) / (1 - theta);
        return FromCumulative(rows, Area, areAdjacent);
    }

    public static Popularity Recent(double rows, double meanAge, bool areAdjacent) =>
        FromCumulative(rows, x => -Math.Exp(-x / (meanAge * rows)), areAdjacent);

    public static Popularity HotSpot(double hotRows, double hotOperations, bool areAdjacent) =>
        new([(hotRows, hotOperations), (1 - hotRows, 1 - hotOperations)], areAdjacent);

    /// <summary>The share of accesses that go to a page which none of the last few has used.</summary>
    /// <param name="rows">The table's rows.</param>
    /// <param name="rowsPerPage">How many share a page.</param>
    /// <param name="window">How many accesses are the last few.</param>
    public double ColdShare(double rows, double rowsPerPage, double window)
    {
        (double Rows, double Accesses)[] bands = [.. Bands.Where(band => band.Rows > 0)];
        double Unused((double Rows, double Accesses) band, double together) =>
            Math.Exp(-window * band.Accesses * Math.Min(1, together / (band.Rows * rows)));
        if (AreAdjacent)
        {
            return bands.Sum(band => band.Accesses * Unused(band, rowsPerPage));
        }

        double neighboursUnused = Math.Pow(bands.Sum(band => band.Rows * Unused(band, 1)), rowsPerPage - 1);
        return neighboursUnused * bands.Sum(band => band.Accesses * Unused(band, 1));
    }

    private static Popularity FromCumulative(double rows, Func<double, double> cumulative, bool areAdjacent)
    {
        double[] edges =
        [
            .. Enumerable.Range(0, BandCount + 1).Select(i => Math.Pow(rows + 1, (double)i / BandCount) - 1),
        ];
        double total = cumulative(edges[^1]) - cumulative(0);
        return new Popularity(
            [
                .. edges.Zip(edges.Skip(1), (from, to) =>
                    ((to - from) / rows, (cumulative(to) - cumulative(from)) / total)
                ),
            ],
            areAdjacent
        );
    }
}
