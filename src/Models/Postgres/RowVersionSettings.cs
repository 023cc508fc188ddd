using IndexSim.Core;
using IndexSim.Models.Postgres.Vacuuming;

namespace IndexSim.Models.Postgres;

/// <summary>The choices that a heap of row versions has, beyond its layout. The defaults are PostgreSQL 15's.</summary>
public sealed record RowVersionSettings
{
    [Setting("Whether inserts start a vacuum too, which marks their pages as visible to all.")]
    public bool VacuumAfterInserts { get; init; } = true;

    [Setting(
        "Vacuum starts when the rows inserted since the last one are more than vacuumInsertThreshold "
            + "and this share of the rows.",
        Unit.Number,
        Max = 100
    )]
    public double VacuumInsertScaleFactor { get; init; } = 0.2;

    [Setting("Inserted rows that vacuum allows in a table of any size.")]
    public long VacuumInsertThreshold { get; init; } = 1000;

    [Setting(
        "Memory for the addresses of dead rows, 6 B each. Vacuum reads every index through each time that it is full.",
        Unit.Bytes,
        Min = Size.MiB
    )]
    public long VacuumMemory { get; init; } = 64 * Size.MiB;

    [Setting("Whether a full leaf merges the entries that have the same key, before it splits.")]
    public bool Deduplicate { get; init; } = true;

    [Setting("Whether a page that is changed only by a hint is logged whole, as page checksums require.")]
    public bool LogHints { get; init; }

    [Setting("Whether the log holds every new row in full, and each deleted key, for logical replication.")]
    public bool LogicalLog { get; init; }

    [Setting("Compresses the page images in the log. Values shrink to data.compressesTo.")]
    public PostgresCodec ImageCompression { get; init; } = PostgresCodec.None;

    [Setting("Compresses the value of a row that takes more than a quarter of a page, to data.compressesTo.")]
    public PostgresCodec ToastCompression { get; init; } = PostgresCodec.Pglz;

    [Setting(
        "The log between two full checkpoints is rounded down to whole segments of this size, if logSize holds two. "
            + "The default is the least that PostgreSQL allows. A server has 16 MiB unless initdb was told otherwise.",
        Unit.Bytes,
        Min = Size.MiB,
        Max = Size.GiB
    )]
    public long LogSegmentSize { get; init; } = Size.MiB;

    [Inline]
    public VacuumPaceSettings Pace { get; init; } = new();
}
