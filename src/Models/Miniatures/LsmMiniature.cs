using IndexSim.Core;
using IndexSim.Core.Units;

namespace IndexSim.Models.Miniatures;

/// <summary>
/// How one LSM tree shrinks. It keeps its levels, its number of files and the size of its blocks, while its memtables,
/// files and limits become smaller. A coarse miniature goes further, and has fewer files that each stand for several.
/// </summary>
internal sealed class LsmMiniature(StoreContext context, LsmSettings lsm) : Miniature(context)
{
    // Assumed: a file of this size loses little enough to its last page.
    private const int LeastLoadedFile = 3 * Size.Page;

    private readonly bool _loadsInOrder = context.Data.LoadOrder == LoadOrder.Sequential;
    private readonly ScaledBytes _oneRealFile = context.Scale.ShrinkBytes(lsm.FileSize);

    public ScaledBytes MemtableSize { get; } = context.Scale.ShrinkBytes(lsm.MemtableSize);

    /// <summary>A memtable is sealed at this size.</summary>
    public ScaledBytes SealSize { get; } = new(lsm.SealSize() / context.Scale.Factor);

    /// <summary>
    /// The same during a load. Rows that come in order stay in the files that they were flushed to, and a file takes
    /// whole pages, so a draft's tiny memtables would fill the device with padding.
    /// </summary>
    public ScaledBytes LoadSealSize =>
        _loadsInOrder && SealSize < new ScaledBytes(LeastLoadedFile)
            ? new(Math.Min(lsm.SealSize(), SmallestFile))
            : SealSize;

    /// <summary>The size to aim for. A file of few pages would waste much of its last, so it stops shrinking.</summary>
    public ScaledBytes FileSize => ScaledBytes.Max(_oneRealFile, new(Math.Min(lsm.FileSize, SmallestFile)));

    public long FileFooter => lsm.FileOverhead / Scale.Factor;

    public ScaledBytes DebtSlowdown => DebtLimit(lsm.DebtSlowdown);

    public ScaledBytes DebtStop => DebtLimit(lsm.DebtStop);

    /// <summary>
    /// A file has to keep its pages, a few blocks, and enough rows that the last one does not matter.
    /// </summary>
    public static long MaxScale(LsmSettings lsm, DataSettings data)
    {
        const long FewestBlocks = 4;
        const long FewestRows = 32;
        long smallest = Math.Max(SmallestFile, Math.Max(FewestBlocks * lsm.BlockSize, FewestRows * RowSize(data)));
        return Math.Min(lsm.MemtableSize, lsm.FileSize) / smallest;
    }

    /// <summary>Past <see cref="MaxScale"/> files become fewer, but a memtable still has to hold some rows.</summary>
    public static long CoarsestScale(LsmSettings lsm, DataSettings data)
    {
        // The furthest that was compared with finer miniatures.
        const int MostFilesInOne = 8;
        const int FewestPages = 2;
        const long FewestRows = 12;
        long faithful = MaxScale(lsm, data);
        long byMemtable = lsm.MemtableSize / Math.Max(FewestPages * Size.Page, FewestRows * RowSize(data));
        return Math.Max(faithful, Math.Min(MostFilesInOne * faithful, byMemtable));
    }

    /// <summary>A blob file has to keep its pages, and as many blobs.</summary>
    public static long MaxScaleOfBlobs(BlobSettings blobs, DataSettings data) =>
        blobs.BlobFiles
            ? blobs.BlobFileSize / Math.Max(SmallestFile, (long)Scale.PagesPerFile * data.ValueSize)
            : long.MaxValue;

    /// <summary>For a limit that belongs to a policy or to blob files, such as the size of a level.</summary>
    public ScaledBytes Shrink(long realBytes) => Scale.ShrinkBytes(realBytes);

    /// <summary>
    /// The size to aim for in a level that has room for no larger files than <paramref name="most"/>, and whose
    /// real files are <paramref name="growth"/> times the usual size.
    /// </summary>
    public ScaledBytes FileSizeFor(ScaledBytes? most, double growth) =>
        ScaledBytes.Max(_oneRealFile * growth, ScaledBytes.Min(most ?? FileSize, FileSize));

    /// <summary>
    /// How many real files one stands for, if it has this much data and aimed for <paramref name="target"/>.
    /// </summary>
    public double RealFilesIn(ScaledBytes data, ScaledBytes target, double growth) =>
        target == _oneRealFile * growth ? 1 : Math.Max(1, data / (_oneRealFile * growth));

    /// <summary>The widest gap in a merge's keys, in bytes of the level below, that may be there by chance.</summary>
    /// <remarks>
    /// A miniature's few keys leave gaps that the many real keys would fill. Files cut at those would be tiny, and
    /// would move down unmerged. Between two random keys lie a fanout of entries of the level below.
    /// </remarks>
    public ScaledBytes ChanceGap(ScaledBytes inputBytes, int entries)
    {
        // A gap this many times the mean comes about once in e^20.
        const int Spacings = 20;
        return IsFullSize ? ScaledBytes.Zero : Spacings * lsm.Fanout * inputBytes / Math.Max(1, entries);
    }

    private ScaledBytes DebtLimit(long realBytes) => realBytes == 0 ? ScaledBytes.Unlimited : Shrink(realBytes);
}
