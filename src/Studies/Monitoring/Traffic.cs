namespace IndexSim.Studies.Monitoring;

/// <summary>
/// The calls on one table in a second. A read is one search of an index, which finds any number of rows.
/// </summary>
internal sealed record Traffic
{
    public Reads ByKey { get; init; }

    public Reads ByIndex { get; init; }

    public double Updates { get; init; }

    public double Puts { get; init; }

    public double Inserts { get; init; }

    public double Deletes { get; init; }

    /// <summary>Deletes that each come with an insert, and so leave the table as large as it was.</summary>
    public double Replaces { get; init; }

    public double Writes => Updates + Puts + Inserts + Deletes + Replaces;

    public double Operations => ByKey.Searches + ByIndex.Searches + Writes;

    public Traffic Plus(Traffic other) =>
        new()
        {
            ByKey = ByKey.Plus(other.ByKey),
            ByIndex = ByIndex.Plus(other.ByIndex),
            Updates = Updates + other.Updates,
            Puts = Puts + other.Puts,
            Inserts = Inserts + other.Inserts,
            Deletes = Deletes + other.Deletes,
        };

    /// <summary>Deletes of random rows would soon find nothing left in a table that is used as a queue.</summary>
    public Traffic Paired()
    {
        double pairs = Math.Min(Inserts, Deletes);
        return this with { Inserts = Inserts - pairs, Deletes = Deletes - pairs, Replaces = pairs };
    }

    /// <summary>A table's part of a whole server's traffic, if nothing tells the tables apart but their rows.</summary>
    public Traffic Part(double ofReads, double ofWrites) =>
        new()
        {
            ByKey = ByKey.Times(ofReads),
            ByIndex = ByIndex.Times(ofReads),
            Updates = Updates * ofWrites,
            Puts = Puts * ofWrites,
            Inserts = Inserts * ofWrites,
            Deletes = Deletes * ofWrites,
        };
}

/// <summary>Searches in a second, and the rows that they read.</summary>
internal readonly record struct Reads(double Searches, double Rows)
{
    // A scan keeps its length in a miniature, where a small table may have few rows. So long ones are cut up.
    private const int LongestScan = 100;

    // Assumed: reads that find more than one row find this many, unless the mean calls for more.
    private const int ShortestScan = 10;

    /// <summary>The rows in each of the reads that are scans.</summary>
    public int ScanLength => (int)Math.Clamp(Math.Ceiling(Rows / Math.Max(Searches, 1e-9)), ShortestScan, LongestScan);

    /// <summary>How many of the searches have to be scans, for all to read so many rows.</summary>
    public double Scans => Math.Clamp((Rows - Searches) / (ScanLength - 1), 0, Searches);

    public double Gets => Searches - Scans;

    public static Reads Of(double searches, double rows) =>
        new(Math.Max(0, Math.Max(searches, rows / LongestScan)), rows);

    public Reads Plus(Reads other) => new(Searches + other.Searches, Rows + other.Rows);

    public Reads Times(double share) => new(Searches * share, Rows * share);
}
