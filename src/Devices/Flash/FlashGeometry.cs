using IndexSim.Core;

namespace IndexSim.Devices;

/// <summary>How much flash a drive has, and the unit in which it is collected.</summary>
internal sealed record FlashGeometry(long Capacity, long RawCapacity, long BlockSize, int ReservedBlocks)
{
    /// <summary>
    /// What a GC copy costs a die, in host writes of the same size: it reads as well as programs. Fitted to the Micron 7450 MAX
    /// in the logs of Haas et al., "SSD-iq".
    /// </summary>
    public const double CopyCost = 1.5;

    private const long UsualBlockSize = 512 * Size.MiB;

    // A small drive gets smaller blocks, so that its reserve is as minor a share as on a real one.
    private const int FewestBlocks = 256;

    /// <summary>Whether a full drive still has a block's worth of dead pages, without which GC could not make progress.</summary>
    public bool CanCollect => RawCapacity / BlockSize >= FewestBlocksFor(Capacity, BlockSize, ReservedBlocks);

    public static FlashGeometry Of(FlashSettings settings, long capacity)
    {
        long block = BlockSizeFor(settings, settings.RawCapacity ?? capacity);
        long derived = Math.Max(Size.Units((long)(capacity / Utilisation(settings)), block) + settings.ReservedBlocks, FewestBlocksFor(capacity, block, settings.ReservedBlocks));
        return new FlashGeometry(capacity, settings.RawCapacity ?? derived * block, block, settings.ReservedBlocks);
    }

    public static long CapacityOf(FlashSettings settings, long raw) =>
        (long)((raw - ((settings.ReservedBlocks + 1) * BlockSizeFor(settings, raw))) * Utilisation(settings));

    public FlashMap Map(DeviceContext context, FlashGc gc)
    {
        long block = context.Scale.ShrinkToPages(BlockSize);
        long blocks = Math.Max(RawCapacity / context.Scale.Factor / block, FewestBlocksFor(context.ScaledCapacity, block, ReservedBlocks));
        return new FlashMap(blocks, (int)(block / Size.Page), ReservedBlocks, gc);
    }

    private static long FewestBlocksFor(long capacity, long block, int reserved) => Size.Units(capacity, block) + reserved + 1;

    private static long BlockSizeFor(FlashSettings settings, long size) =>
        (settings.EraseBlockSize ?? Math.Clamp(size / FewestBlocks, Scale.PagesPerFile * Size.Page, UsualBlockSize)) / Size.Page * Size.Page;

    // Sequential writes need no copies, so the ratio of the two write figures gives a full drive's amplification A. Under uniform
    // writes a collected block is then v = 1 - 1/A live, and v = exp(-(1 - v) / u) gives the share u of the flash in use.
    private static double Utilisation(FlashSettings settings)
    {
        // Figures that imply less than this were not measured in steady state, and would give a drive with endless spare area.
        const double LeastAmplification = 1.05;
        double slowdown = settings.SequentialWrite / (Size.Page * settings.RandomWriteIops);
        double live = 1 - (1 / Math.Max(LeastAmplification, 1 + ((slowdown - 1) / CopyCost)));
        return (1 - live) / -Math.Log(live);
    }
}
