using IndexSim.Core;
using IndexSim.Core.Units;

namespace IndexSim.Models.Miniatures;

/// <summary>
/// How a rolling merge shrinks. Like a page, a multi-page block keeps its size so long as there are many.
/// </summary>
internal sealed class RollingMiniature(StoreContext context, RollingLsmSettings settings) : Miniature(context)
{
    // Blocks shrink when the data would otherwise fill fewer than this, and a step of the merge would be too coarse.
    private const int EnoughBlocks = 1024;

    public ScaledBytes MemtableSize { get; } = context.Scale.ShrinkBytes(settings.MemtableSize);

    public ScaledBytes BlockSize { get; } = ShrunkenBlock(context, settings);

    /// <summary>How many times larger a real block is.</summary>
    public double BlockShrinkage => settings.BlockSize / BlockSize.Value;

    /// <summary>The component in memory has to keep enough rows, and the largest one enough blocks.</summary>
    public static long MaxScale(RollingLsmSettings settings, DataSettings data)
    {
        const int FewestPages = 4;
        const long FewestRows = 64;
        const int FewestBlocks = 64;
        long byMemtable = settings.MemtableSize / Math.Max(FewestPages * Size.Page, FewestRows * RowSize(data));
        return Math.Min(byMemtable, (long)(data.Bytes / FewestBlocks / SmallestFile));
    }

    private static ScaledBytes ShrunkenBlock(StoreContext context, RollingLsmSettings settings)
    {
        double share = Math.Max(SmallestFile, context.Data.Bytes / context.Scale.Factor / EnoughBlocks);
        return new ScaledBytes(Math.Min(settings.BlockSize, share)).Truncate();
    }
}
