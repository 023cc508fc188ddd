namespace IndexSim.Studies.Monitoring;

/// <summary>What a server's own counters say of it, whatever its engine. Every rate is for one second.</summary>
/// <param name="Tables">Its tables or column families.</param>
/// <param name="Seconds">How long it was watched, or 0 if there are no counters.</param>
internal sealed record Observation(IReadOnlyList<ObservedTable> Tables, double Seconds)
{
    /// <summary>The size of the cache, if the counters show it.</summary>
    public long? Cache { get; init; }

    /// <summary>Pages or blocks that the cache missed.</summary>
    public double? Misses { get; init; }

    /// <summary>Whether many of those misses only filled empty frames.</summary>
    public bool IsCacheFilling { get; init; }

    /// <summary>Bytes written to data files and logs.</summary>
    public double? BytesWritten { get; init; }

    /// <summary>The part of those that is write-ahead log.</summary>
    public double? LogBytes { get; init; }

    /// <summary>Whether the log's bytes include the partly filled page that each sync writes.</summary>
    public bool CountsLogPadding { get; init; }

    /// <summary>Pages written back, if the bytes written leave out a binary log that has no counter.</summary>
    public double? PageWrites { get; init; }

    /// <summary>Transactions that wrote, or else the groups of them that were synced together.</summary>
    public double? Commits { get; init; }

    public double Operations => Tables.Sum(table => table.Traffic.Operations);

    public double Bytes => Tables.Sum(table => table.Bytes);
}

/// <summary>A table with its indexes, or a column family.</summary>
/// <param name="Name">Its name on the server.</param>
/// <param name="Rows">One or more.</param>
/// <param name="Bytes">What it takes in files, with its indexes.</param>
internal sealed record ObservedTable(string Name, double Rows, double Bytes)
{
    public int KeySize { get; init; } = 8;

    public int ValueSize { get; init; }

    public bool HasPrimaryKey { get; init; } = true;

    public IReadOnlyList<ObservedIndex> Indexes { get; init; } = [];

    public Traffic Traffic { get; init; } = new();

    public double? HeapFill { get; init; }

    public double? CompressesTo { get; init; }

    /// <summary>The share of its updates that wrote to its indexes.</summary>
    public double? IndexedUpdates { get; init; }

    public double? Misses { get; init; }

    public double? IndexMisses { get; init; }

    /// <summary>Stands for data of which nothing is known but the size of its cache.</summary>
    public static ObservedTable Unknown(long cache)
    {
        // Both are assumed, and the import says so.
        const int TimesCache = 10;
        const int RowSize = 200;
        double bytes = (double)TimesCache * cache;
        return new ObservedTable("unknown", Math.Max(1, bytes / RowSize), bytes) { ValueSize = RowSize };
    }
}

/// <summary>A secondary index.</summary>
/// <param name="Name">Its name on the server.</param>
/// <param name="KeySize">The bytes of its own columns.</param>
/// <param name="Share">Its share of the reads that go through any of the table's secondary indexes.</param>
internal sealed record ObservedIndex(string Name, int KeySize, double Share);
