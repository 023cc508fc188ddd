using IndexSim.Core;
using IndexSim.Devices.Flash.Gc;

namespace IndexSim.Devices.Flash;

/// <summary>How much flash a drive has, and the unit in which it is collected.</summary>
internal sealed record FlashGeometry(FlashSettings Settings, long Capacity, long RawCapacity, long BlockSize)
{
    /// <summary>
    /// What a GC copy costs a die, in host writes of the same size: it reads as well as programs. Fitted to the Micron
    /// 7450 MAX in the logs of Haas et al., "SSD-iq".
    /// </summary>
    public const double CopyCost = 1.5;

    // Assumed for a drive whose settings give no size.
    private const long UsualBlockSize = 512 * Size.MiB;

    // A small drive gets smaller blocks, so that its reserve is as minor a share as on a real one.
    private const int FewestBlocks = 256;

    // A miniature's block keeps this many indirection units. With fewer, greedy GC would often find one that is empty
    // by luck.
    private const int FewestUnits = 64;

    // A drive sold in decimal gigabytes with as many binary ones of flash, as consumer drives are.
    private const double ConsumerUtilisation = 1e9 / Size.GiB;

    /// <summary>
    /// Whether a full drive still has a block's worth of dead pages, without which GC could not make progress.
    /// </summary>
    public bool CanCollect => RawCapacity / BlockSize >= FewestBlocksFor(Settings, Capacity, BlockSize);

    public static FlashGeometry Of(FlashSettings settings, long capacity)
    {
        long block = BlockSizeFor(settings, settings.RawCapacity ?? capacity);
        long implied = (long)(capacity / Utilisation(settings)) + (settings.ReservedBlocks * block);
        long least = FewestBlocksFor(settings, capacity, block) * block;
        long derived = Math.Max(implied, least);
        return new FlashGeometry(settings, capacity, settings.RawCapacity ?? derived, block);
    }

    public static long CapacityOf(FlashSettings settings, long raw)
    {
        // Two blocks may be open: one for the host's writes and one for GC's copies.
        long setAside = (settings.ReservedBlocks + 2) * BlockSizeFor(settings, raw);
        return (long)((raw - setAside) * Utilisation(settings));
    }

    public static long SmallestMiniature(FlashSettings settings) =>
        (long)FewestBlocks / 2 * FewestUnits * settings.IndirectionUnit;

    /// <summary>
    /// Sequential writes need no copies, so the ratio of the two write figures gives GC's amplification on a full
    /// drive.
    /// </summary>
    public static double ImpliedAmplification(FlashSettings settings)
    {
        Datasheet sheet = Datasheet.Of(settings);
        double slowdown = sheet.WriteSlowdown * (settings.SustainedWrite ?? sheet.WriteRate) / sheet.WriteRate;
        double amplification = 1 + ((slowdown - 1) / CopyCost);
        return amplification * Size.Page / settings.IndirectionUnit;
    }

    public FlashMap Map(DeviceContext context)
    {
        long unit = Settings.IndirectionUnit;
        long block = Math.Max(context.Scale.ShrinkToPages(BlockSize), Math.Min(BlockSize, FewestUnits * unit));

        // A miniature's GC must not gain from its smaller blocks.
        FlashGcSettings gc = Settings.GcPolicy;
        double gain = gc.GainFromSmallBlocks(block, unit) / gc.GainFromSmallBlocks(BlockSize, unit);
        double usable = (RawCapacity - (Settings.ReservedBlocks * BlockSize)) / gain / context.Scale.Factor;
        long blocks = Math.Max(
            (long)Math.Round(usable / block) + Settings.ReservedBlocks,
            FewestBlocksFor(Settings, context.ScaledCapacity, block)
        );
        return new FlashMap(
            blocks,
            (int)(block / Size.Page),
            Settings.ReservedBlocks,
            gc.Create(),
            Settings.SeparateGcFrontier
        )
        {
            Watcher = context.Watcher,
        };
    }

    private static long FewestBlocksFor(FlashSettings settings, long capacity, long block)
    {
        int openBlocks = settings.SeparateGcFrontier ? 2 : 1;
        return Size.Units(capacity, block) + settings.ReservedBlocks + openBlocks;
    }

    private static long BlockSizeFor(FlashSettings settings, long size)
    {
        long usual = Math.Clamp(size / FewestBlocks, Scale.PagesPerFile * Size.Page, UsualBlockSize);
        long pages = (settings.EraseBlockSize ?? usual) / Size.Page;
        return pages * Size.Page;
    }

    // Under uniform writes a collected block is v = 1 - 1/A live, and v = exp(-(1 - v) / u) gives the share u of the
    // flash in use.
    private static double Utilisation(FlashSettings settings)
    {
        // Less than this would call for a drive with endless spare area.
        const double LeastAmplification = 1.02;
        double live = 1 - (1 / Math.Max(LeastAmplification, ImpliedAmplification(settings)));
        return settings.BurstWrites ? ConsumerUtilisation : (1 - live) / -Math.Log(live);
    }
}
