using IndexSim.Core;

namespace IndexSim.Models.Pages;

/// <summary>
/// How one table or index lays out, splits and compresses its pages. Each tree and heap has its own, so they may differ
/// within a store. <see cref="PageSettings"/> describes the values.
/// </summary>
internal sealed record TableLayout
{
    public TableLayout(PageSettings pages)
    {
        PageSize = pages.PageSize;
        UsableBytes = pages.UsableBytes;
        RowOverhead = pages.RowOverhead;
        SecondaryRowOverhead = pages.SecondaryRowOverhead;
        LongValueSize = pages.LongValueSize;
        LongValueOverhead = pages.LongValueOverhead;
        ChildOverhead = pages.ChildOverhead;
        AppendFill = pages.AppendFill;
        SplitAtRuns = pages.SplitAtRuns;
        SecondaryLoadFill = pages.SecondaryLoadFill;
        MergeThreshold = pages.MergeThreshold;
        ReadsNeighbourLeaf = pages.ReadsNeighbourLeaf;
        ReadAheadPages = pages.ReadAheadPages;
        ReadAheadThreshold = pages.ReadAheadThreshold;
        PageCompression = pages.PageCompression;
        CompressedPageUnit = pages.CompressedPageUnit;
    }

    /// <summary>It is the pool's, whose frames all have one size.</summary>
    public int PageSize { get; }

    public int UsableBytes { get; }

    public double RowOverhead { get; init; }

    public double? SecondaryRowOverhead { get; init; }

    public int LongValueSize { get; init; }

    public int LongValueOverhead { get; init; }

    public double ChildOverhead { get; init; }

    public double AppendFill { get; init; }

    public bool SplitAtRuns { get; init; }

    public double? SecondaryLoadFill { get; init; }

    public double MergeThreshold { get; init; }

    public bool ReadsNeighbourLeaf { get; init; }

    public int ReadAheadPages { get; init; }

    public int ReadAheadThreshold { get; init; }

    public Codec PageCompression { get; init; }

    public int CompressedPageUnit { get; init; }

    /// <summary>Whether every compressed page takes one unit, and its owner sees to it that the rows fit.</summary>
    public bool HasFixedBlocks { get; init; }

    /// <summary>
    /// Whether a freed page keeps its frame until it is evicted or allocated again. It is not written.
    /// </summary>
    public bool KeepsFreedPages { get; init; }

    public int LengthOverhead(int valueSize) => valueSize >= LongValueSize ? LongValueOverhead : 0;

    /// <summary>The bytes that a page takes in its file.</summary>
    public int StoredSize(double compressesTo)
    {
        if (PageCompression == Codec.None)
        {
            return PageSize;
        }

        long compressed = HasFixedBlocks ? CompressedPageUnit : (long)Math.Ceiling(PageSize * compressesTo);
        return (int)Math.Min(PageSize, Size.RoundUp(compressed, CompressedPageUnit));
    }
}
