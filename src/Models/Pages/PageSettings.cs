using IndexSim.Core;
using IndexSim.Core.Settings;
using IndexSim.Models.Pages;
using IndexSim.Models.Shared.Logs;

namespace IndexSim.Models;

/// <summary>The settings of a model that updates fixed-size pages through a buffer pool.</summary>
public sealed record PageSettings : ICheckedSettings, IConditionalSettings
{
    [Setting("Bytes in a page.", Unit.Bytes, Min = 512, Max = 16 * Size.MiB)]
    public int PageSize { get; init; } = 16 * Size.KiB;

    [Setting("Bytes of each page that hold no rows. Assumed.", Unit.Bytes, Max = Size.MiB)]
    public int PageOverhead { get; init; } = 64;

    [Setting(
        "Bytes for each row of a leaf, beyond its key and value. Assumed: a slot and two lengths.",
        Unit.Number,
        Max = 1024
    )]
    public double RowOverhead { get; init; } = 6;

    [Setting(
        "Bytes for each entry of a secondary index, beyond its key. By default, rowOverhead.",
        Unit.Number,
        Max = 1024
    )]
    public double? SecondaryRowOverhead { get; init; }

    [Setting("A value of this many bytes or more has a longer length field.", Unit.Bytes, Min = 1, Max = Size.GiB)]
    public int LongValueSize { get; init; } = 128;

    [Setting("The bytes that the longer length field adds to a row.", Unit.Bytes, Max = 16)]
    public int LongValueOverhead { get; init; }

    [Setting(
        "Bytes for each child of an inner page, beyond its key. Assumed: a page number and a slot.",
        Unit.Number,
        Min = 1,
        Max = 1024
    )]
    public double ChildOverhead { get; init; } = 8;

    [Setting(
        "How full a split at the right edge, as ascending keys cause, leaves the page behind it.",
        Unit.Share,
        Min = 0.5
    )]
    public double AppendFill { get; init; } = 1;

    [Setting(
        "Whether two inserts in a row at adjacent places of any page count as a run, "
            + "and split it there and not in the middle."
    )]
    public bool SplitAtRuns { get; init; }

    [Setting(
        "Build secondary indexes after the load, with pages this full. By default they grow as rows are loaded.",
        Unit.Share,
        Min = 0.1
    )]
    public double? SecondaryLoadFill { get; init; }

    [Setting("Whether a get of a leaf's first or last row also reads the neighbouring leaf.")]
    public bool ReadsNeighbourLeaf { get; init; }

    [Setting(
        "Leaves that a scan reads in one parallel batch once it has found them in file order. 0 is no read-ahead.",
        Max = 1024
    )]
    public int ReadAheadPages { get; init; }

    [Setting("Leaves in file order that a scan must pass before read-ahead starts.", Min = 1, Max = 1024)]
    public int ReadAheadThreshold { get; init; } = 56;

    [Setting("Memory for the descriptor of each frame of the pool.", Unit.Bytes, Max = 4096)]
    public int FrameOverhead { get; init; }

    [Setting(
        "Frames of the pool that hold no table pages, being kept free or used by the system. "
            + "At most half of the pool is lost.",
        Max = 1e9
    )]
    public int ReservedFrames { get; init; }

    [Setting(
        "The most dirty pages that the cleaner writes in one pass over the pool's old end, in which it evicts the "
            + "clean ones. At 1, or with a policy other than lru and midpoint, pages leave one by one.",
        Min = 1,
        Max = 1e6
    )]
    public int EvictionBatch { get; init; } = 1;

    [Setting(
        "Whether a client that needs a frame writes a dirty page itself when the cleaner is behind, as in MySQL and "
            + "PostgreSQL. If not, it waits for the cleaner, as in MariaDB."
    )]
    public bool ClientsWritePages { get; init; } = true;

    [Setting(
        "The share of the pool that the midpoint policy keeps for pages used only once.",
        Unit.Share,
        Min = 0.05,
        Max = 0.95
    )]
    public double OldPageShare { get; init; } = 0.37;

    [Setting(
        "The share of the pool that may hold changes to secondary leaves that are not in it. 0 is no change buffer.",
        Unit.Share,
        Max = 0.5
    )]
    public double ChangeBufferShare { get; init; }

    [Setting("Compresses pages on their way to the file, as far as data.codecs or data.compressesTo says.")]
    public Codec PageCompression { get; init; } = Codec.None;

    [Setting("A compressed page is rounded up to a multiple of this.", Unit.Bytes, Min = 512, Max = 16 * Size.MiB)]
    public int CompressedPageUnit { get; init; } = 4 * Size.KiB;

    [Setting(
        "Whether the pool holds pages compressed, with uncompressed copies of a tenth of them, "
            + "as InnoDB's does for tables with a key block size."
    )]
    public bool CachesCompressed { get; init; }

    [Setting("Whether a page is written to a doublewrite file, and synced, before it is overwritten in place.")]
    public bool Doublewrite { get; init; }

    [Setting("When the dirty pages next to one that is written are written with it, to save a disk's seeks.")]
    public NeighbourFlushing FlushNeighbours { get; init; }

    [Setting("Whether the first change to a page after a checkpoint starts puts the whole page in the log.")]
    public bool FullPageWrites { get; init; }

    [Setting("The cleaner writes the oldest dirty pages while more than this share of the pool is dirty.", Unit.Share)]
    public double MaxDirtyShare { get; init; } = 1;

    [Setting(
        "Pages a second that the cleaner may write on account of maxDirtyShare. By default there is no limit. "
            + "Count mode has no seconds, so there a limit stops those writes.",
        Min = 1,
        Kind = FigureKind.Rate
    )]
    public long? CleanerIops { get; init; }

    [Setting(
        "A page that a delete leaves emptier than this is merged with a neighbour, if the two fit in one.",
        Unit.Share,
        Max = 0.5
    )]
    public double MergeThreshold { get; init; } = 0.5;

    [Setting(
        "The log that may be needed for recovery, which bounds how long a page stays dirty. "
            + "By default a quarter of the data, from 64 MiB to 4 GiB.",
        Unit.Bytes,
        Min = 64 * Size.KiB
    )]
    public long? LogSize { get; init; }

    [Setting(
        "The share of the log at which the oldest dirty pages are written. Writes stop when all of it is needed.",
        Unit.Share,
        Min = 0.01,
        Max = 0.99
    )]
    public double CheckpointAge { get; init; } = 0.75;

    [Setting(
        "From this share of the log on, the cleaner spends cleanerIops on the oldest dirty pages too, as InnoDB's "
            + "adaptive flushing does. At 1 it never does.",
        Unit.Share
    )]
    public double EarlyFlushAge { get; init; } = 1;

    [Setting("Also write every dirty page this often. Timed mode only.", Min = 0.001)]
    public Duration? CheckpointInterval { get; init; }

    [Setting(
        "Whether reaching checkpointAge starts a checkpoint of every dirty page, not only of the oldest. "
            + "A full log then stops no writes."
    )]
    public bool FullCheckpoints { get; init; }

    [Setting(
        "The share of the time or log until the next checkpoint over which a checkpoint spreads its writes.",
        Unit.Share
    )]
    public double CheckpointSpread { get; init; }

    internal int UsableBytes => PageSize - PageOverhead;

    /// <summary>
    /// The keys that belong to one table or index. The others belong to the pool that they all share.
    /// </summary>
    internal TableLayout Layout => new(this);

    public IEnumerable<SettingProblem> Check()
    {
        if (PageSize % 512 != 0)
        {
            yield return new(
                nameof(PageSize),
                $"A page is a whole number of 512 B sectors, and {PageSize} B is not. Did you write kB for KiB?"
            );
        }
        else if (UsableBytes < PageSize / 2)
        {
            yield return new(nameof(PageOverhead), "The overhead must leave at least half of the page for rows.");
        }

        if (CompressedPageUnit % 512 != 0)
        {
            yield return new(
                nameof(CompressedPageUnit),
                $"The unit is a whole number of 512 B sectors, and {CompressedPageUnit} B is not."
            );
        }
    }

    IEnumerable<UnusedSettings> IConditionalSettings.Unused()
    {
        if (ReadAheadPages == 0)
        {
            yield return new("readAheadPages is 0", nameof(ReadAheadThreshold));
        }

        if (CleanerIops is null)
        {
            yield return new("cleanerIops is not given", nameof(EarlyFlushAge));
        }

        if (PageCompression == Codec.None)
        {
            yield return new("pageCompression is none", nameof(CompressedPageUnit), nameof(CachesCompressed));
        }
    }

    IEnumerable<string> IConditionalSettings.Timed() =>
        CleanerIops is null
            ? [nameof(CheckpointInterval)]
            : [nameof(CheckpointInterval), nameof(CleanerIops), nameof(MaxDirtyShare), nameof(EarlyFlushAge)];

    internal long LogSizeFor(DataSettings data) => LogSize ?? RecoveryLog.DefaultSize(data);
}
