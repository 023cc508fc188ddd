using IndexSim.Core;

namespace IndexSim.Studies.Monitoring.Rocks;

/// <summary>The statistics that RocksDB writes to its LOG at one time. They are totals since it was opened.</summary>
internal sealed class StatsDump(Origin origin)
{
    public Origin Origin => origin;

    /// <summary>Null until the part called DB Stats has been read.</summary>
    public double? Uptime { get; set; }

    /// <summary>The rounded counts of DB Stats, since the database was opened.</summary>
    public WriteCounts Total { get; } = new();

    /// <summary>The same, since the last dump.</summary>
    public WriteCounts Interval { get; } = new();

    /// <summary>The exact counters of Options.statistics, without "rocksdb." before their names.</summary>
    public Dictionary<string, double> Tickers { get; } = [];

    /// <summary>A recent RocksDB leaves out a family in which nothing has changed.</summary>
    public OrderedDictionary<string, FamilyStats> Families { get; } = [];

    public double this[string ticker] => Tickers.GetValueOrDefault(ticker);

    /// <summary>
    /// A total that is printed both in GB and as a rate, each to two decimals, from the finer of them.
    /// </summary>
    public static double Bytes(double gibibytes, double mebibytesPerSecond, double seconds) =>
        seconds < Size.KiB ? mebibytesPerSecond * Size.MiB * seconds : gibibytes * Size.GiB;
}

internal sealed class WriteCounts
{
    public double Seconds { get; set; }

    public double Batches { get; set; }

    public double Keys { get; set; }

    public double Bytes { get; set; }

    public double LogBytes { get; set; }
}

/// <summary>One column family's part of a dump.</summary>
internal sealed class FamilyStats
{
    public double Uptime { get; set; }

    public Dictionary<string, double> LevelBytes { get; } = [];

    public double FlushBytes { get; set; }

    /// <summary>By flushes and compactions.</summary>
    public double BytesWritten { get; set; }

    /// <summary>What compactions have read, which gives the stored size of an entry.</summary>
    public (double Bytes, double Keys) Compacted { get; set; }

    /// <summary>Reads of its files, which only Options.statistics counts.</summary>
    public double FileReads { get; set; }
}

/// <summary>What the LOG says of a file that was written.</summary>
internal sealed record NewFile(string Family, double Bytes, double Entries, double KeyBytes, double ValueBytes);
