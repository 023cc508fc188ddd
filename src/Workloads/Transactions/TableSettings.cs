using IndexSim.Core;
using IndexSim.Workloads.Transactions;

namespace IndexSim.Workloads;

public sealed record TableSettings
{
    [Setting("How statements name it.")]
    public string Name { get; init; } = "table";

    [Setting("Its rows for each of data.rows.", Unit.Number, Min = 1e-9, Max = 1000)]
    public double Rows { get; init; } = 1;

    [Setting("Bytes in its primary key. By default data.keySize.", Unit.Bytes, Min = 1, Max = Size.KiB)]
    public int? KeySize { get; init; }

    [Setting("Bytes in its other columns. By default data.valueSize.", Unit.Bytes, Max = 16 * Size.MiB)]
    public int? ValueSize { get; init; }

    [Setting(
        "Whether it has a primary key. Without one, rows can only be inserted, a heap keeps no index for them, "
            + "and other engines number them with a key of keySize."
    )]
    public bool PrimaryKey { get; init; } = true;

    [Setting(
        "How many adjacent bytes an update changes, for an engine that logs only those. By default, the whole value.",
        Unit.Bytes,
        Min = 1,
        Max = 16 * Size.MiB
    )]
    public int? BytesUpdated { get; init; }

    [Setting("The share of its updates that change one of its indexes, among those that name none.", Unit.Share)]
    public double? IndexedUpdates { get; init; }

    [Setting("The share of its inserts whose indexed values come after all others, as timestamps do.", Unit.Share)]
    public double? AscendingInserts { get; init; }

    [Setting("The share of its rows that a compressing engine leaves. By default the data's.", Unit.Share, Min = 0.01)]
    public double? CompressesTo { get; init; }

    [Setting("Its own fillfactor in PostgreSQL, as a share. By default the engine's heapFill.", Unit.Share, Min = 0.1)]
    public double? HeapFill { get; init; }

    [Inline]
    public SkewSettings Skew { get; init; } = new();

    [Setting("Which rows its writes choose, if that differs from its reads. Both have the same hottest rows.")]
    public SkewSettings Writes { get; init; } = new();

    [Setting("Its secondary indexes.", Max = 16)]
    public IReadOnlyList<IndexSettings> Indexes { get; init; } = [];
}

public sealed record IndexSettings
{
    [Setting("How statements name it.")]
    public string Name { get; init; } = "index";

    [Setting("Bytes in the indexed columns. The primary key follows them.", Unit.Bytes, Min = 1, Max = Size.KiB)]
    public int KeySize { get; init; } = 8;

    [Setting(
        "How many values they take, at random. Rows with one value are in primary-key order. "
            + "By default, one for each row.",
        Min = 1
    )]
    public long? Values { get; init; }

    [Setting(
        "Whether rows share values by chance even if values is not given, as when they draw from 1 to their number."
    )]
    public bool Repeats { get; init; }

    [Setting(
        "Bytes of other columns that it carries. With any, a read through it needs no row.",
        Unit.Bytes,
        Max = 4 * Size.KiB
    )]
    public int CoveredSize { get; init; }
}
