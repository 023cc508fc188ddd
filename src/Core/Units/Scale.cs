using IndexSim.Core.Units;

namespace IndexSim.Core;

/// <summary>
/// The factor of a miniature: one simulated key stands for <see cref="Factor"/> real ones. Rows, caches, files, logs
/// and timers shrink by it. Rows' and pages' own sizes and a device's speeds do not.
/// </summary>
public readonly record struct Scale(long Factor)
{
    /// <summary>A shrunken file keeps this many pages or more, so that rounding to whole pages stays near 3%.</summary>
    public const int PagesPerFile = 16;

    public static Scale Full => new(1);

    /// <summary>The miniature's share of a count or a size. Something that exists never shrinks to nothing.</summary>
    public long Shrink(long amount) => amount == 0 ? 0 : Math.Max(1, amount / Factor);

    public Duration Shrink(Duration time) => new(Shrink(time.Nanoseconds));

    /// <summary>The miniature's share of a size, in whole pages and at least one.</summary>
    public long ShrinkToPages(long bytes) => Math.Max(1, bytes / Factor / Size.Page) * Size.Page;

    /// <summary>The miniature's share of a real size.</summary>
    public ScaledBytes ShrinkBytes(long realBytes) => new(Shrink(realBytes));

    /// <summary>The real count that one of the miniature's stands for.</summary>
    public double Grow(double amount) => amount * Factor;

    /// <summary>The real bytes that the miniature's stand for.</summary>
    public double GrowBytes(ScaledBytes bytes) => bytes.Value * Factor;
}
