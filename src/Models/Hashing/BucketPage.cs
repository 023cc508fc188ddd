using IndexSim.Models.Shared;

namespace IndexSim.Models.Hashing;

/// <summary>A bucket's first page, or one of the overflow pages chained to it. Its rows are in key order.</summary>
internal sealed class BucketPage() : SortedKeys(4)
{
    public int Number { get; set; }

    public double Used { get; set; }

    public BucketPage? Next { get; set; }

    /// <summary>In a bucket's first page: how many low bits of the hash its keys share.</summary>
    public int Depth { get; set; }

    public IEnumerable<BucketPage> Chain()
    {
        for (BucketPage? page = this; page is not null; page = page.Next)
        {
            yield return page;
        }
    }
}
