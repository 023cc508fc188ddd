using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>How a heap lays out its rows, and what becomes of their old versions.</summary>
public sealed record HeapSettings
{
    [Setting("Bytes of each heap page that hold no rows. By default, pageOverhead.", Unit.Bytes, Max = Size.MiB)]
    public int? HeapPageOverhead { get; init; }

    [Setting(
        "Bytes for each row of the heap, beyond its key and value. Assumed: a slot and a length.",
        Unit.Number,
        Max = 1024
    )]
    public double HeapRowOverhead { get; init; } = 4;

    [Setting(
        "A heap row with its overhead, and an index key, are rounded up to a multiple of this.",
        Unit.Bytes,
        Min = 1,
        Max = 64
    )]
    public int RowAlignment { get; init; } = 1;

    [Setting(
        "Bytes for each row of the heap that are added after the rounding, such as a line pointer.",
        Unit.Bytes,
        Max = 64
    )]
    public int HeapSlotSize { get; init; }

    [Setting("How full inserts make a heap page. The rest is kept for updates.", Unit.Share, Min = 0.1)]
    public double HeapFill { get; init; } = 1;

    [Setting(
        "Whether an update writes a new version of the row and leaves the old one dead, instead of overwriting it."
    )]
    public bool RowVersions { get; init; }

    [Setting("Whether a vacuum thread makes the room of dead versions available to other pages' rows.")]
    public bool Vacuum { get; init; } = true;

    [Setting(
        "Vacuum starts when the dead versions are more than vacuumThreshold and this share of the rows.",
        Unit.Number,
        Max = 100
    )]
    public double VacuumScaleFactor { get; init; } = 0.2;

    [Setting("Dead versions that vacuum allows in a table of any size.")]
    public long VacuumThreshold { get; init; } = 50;

    internal int Align(int bytes) => (int)Size.RoundUp(bytes, RowAlignment);

    internal int RowBytes(int bytes) => Math.Max(1, Align((int)Math.Ceiling(bytes + HeapRowOverhead)) + HeapSlotSize);
}
