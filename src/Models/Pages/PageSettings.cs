using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>The settings of a model that updates fixed-size pages through a buffer pool.</summary>
public sealed record PageSettings : ICheckedSettings
{
    [Setting("Bytes in a page.", Unit.Bytes, Min = 512, Max = 16 * Size.MiB)]
    public int PageSize { get; init; } = 16 * Size.KiB;

    [Setting("Bytes of each page that hold no rows. Assumed.", Unit.Bytes, Max = Size.MiB)]
    public int PageOverhead { get; init; } = 64;

    [Setting("Bytes for each row of a leaf, beyond its key and value. Assumed: a slot and two lengths.", Unit.Number, Max = 1024)]
    public double RowOverhead { get; init; } = 6;

    [Setting("Bytes for each child of an inner page, beyond its key. Assumed: a page number and a slot.", Unit.Number, Min = 1, Max = 1024)]
    public double ChildOverhead { get; init; } = 8;

    [Setting("How full a split at the right edge, as ascending keys cause, leaves the page behind it.", Unit.Share, Min = 0.5)]
    public double AppendFill { get; init; } = 1;

    [Setting("A page that a delete leaves emptier than this is merged with a neighbour, if the two fit in one.", Unit.Share, Max = 0.5)]
    public double MergeThreshold { get; init; } = 0.5;

    [Setting("The log that may be needed for recovery, which bounds how long a page stays dirty. By default a quarter of the data, from 64 MiB to 4 GiB.", Unit.Bytes, Min = 64 * Size.KiB)]
    public long? LogSize { get; init; }

    [Setting("The share of the log at which the oldest dirty pages are written. Writes stop when all of it is needed.", Unit.Share, Min = 0.01, Max = 0.99)]
    public double CheckpointAge { get; init; } = 0.75;

    [Setting("Also write every dirty page this often. Timed mode only.", Min = 0.001)]
    public Duration? CheckpointInterval { get; init; }

    internal int UsableBytes => PageSize - PageOverhead;

    public IEnumerable<SettingProblem> Check()
    {
        if (PageSize % 512 != 0)
        {
            yield return new(nameof(PageSize), $"A page is a whole number of 512 B sectors, and {PageSize} B is not. Did you write kB for KiB?");
        }
        else if (UsableBytes < PageSize / 2)
        {
            yield return new(nameof(PageOverhead), "The overhead must leave at least half of the page for rows.");
        }
    }

    internal long LogSizeFor(DataSettings data) => LogSize ?? (long)Math.Clamp(data.Bytes / 4, 64 * Size.MiB, 4 * Size.GiB);

    // The miniature's log has to hold many records, and its tree many leaves.
    internal long MaxScale(DataSettings data) =>
        Math.Min(LogSizeFor(data) / Math.Max(Scale.PagesPerFile * Size.Page, 64L * (data.KeySize + data.ValueSize)), (long)(data.Bytes / PageSize / 256));

    // A tree that has just split all its pages is half full.
    internal double SpaceNeeded(DataSettings data) => (2 * (data.Bytes + (data.Entries * RowOverhead))) + LogSizeFor(data);
}
