using IndexSim.Core;
using IndexSim.Models.Pages;
using IndexSim.Models.Shared;

namespace IndexSim.Models.Hashing;

/// <summary>
/// The pages of a hash table: buckets, each a chain, that can be searched, changed and split by the next bit of the
/// hash.
/// </summary>
internal sealed class BucketFile(BufferPool pool, TableLayout layout, IndexSpec spec)
{
    private readonly PagedFile _file = pool.CreateFile(PageUse.Index, layout, spec);
    private readonly Steps _steps = pool.Store.Context.Steps;
    private readonly double _rowOverhead = spec.IsSecondary
        ? layout.SecondaryRowOverhead ?? layout.RowOverhead
        : layout.RowOverhead;
    private readonly Stack<BucketPage> _spare = new();
    private readonly SortedKeys _moving = new(0);

    public int Usable { get; } = layout.UsableBytes;

    public int Pages => _file.PagesInUse;

    public int StoredSize => _file.StoredSize;

    /// <summary>Bytes of rows in all pages.</summary>
    public double Used { get; private set; }

    public static ulong HashOf(long key) => Hash.Mix((ulong)key);

    public double Bytes(int valueSize) => spec.KeySize + valueSize + _rowOverhead + layout.LengthOverhead(valueSize);

    public BucketPage NewPage()
    {
        BucketPage page = _spare.TryPop(out BucketPage? spare) ? spare : new BucketPage();
        page.Number = _file.Allocate();
        page.Count = 0;
        page.Used = 0;
        page.Next = null;
        return page;
    }

    /// <summary>Reads along the chain until a page has the key.</summary>
    public BucketPage? Find(BucketPage bucket, long key, out int place)
    {
        place = 0;
        for (BucketPage? page = bucket; page is not null; page = page.Next)
        {
            _file.Read(page.Number);
            _steps.Search(page.Count);
            place = page.LowerBound(key);
            if (page.HasAt(place, key))
            {
                return page;
            }
        }

        return null;
    }

    public BucketPage? FirstWithRoom(BucketPage bucket, Entry entry)
    {
        BucketPage? page = bucket;
        while (page is not null && page.Used + Bytes(entry.Length) > Usable)
        {
            page = page.Next;
        }

        return page;
    }

    /// <summary>Returns the page that took the row.</summary>
    public BucketPage Add(BucketPage bucket, long key, Entry entry)
    {
        BucketPage page = FirstWithRoom(bucket, entry) ?? AddOverflowPage(bucket);
        page.Insert(page.LowerBound(key), key, entry);
        Change(page, Bytes(entry.Length));
        return page;
    }

    /// <summary>Rewrites a row where it lies, if it fits there.</summary>
    public bool TryReplace(BucketPage page, int place, Entry entry)
    {
        double growth = Bytes(entry.Length) - Bytes(page.Entries[place].Length);
        if (growth > 0 && page.Used + growth > Usable)
        {
            return false;
        }

        page.Entries[place] = entry;
        Change(page, growth);
        return true;
    }

    public void Remove(BucketPage bucket, BucketPage page, int place)
    {
        Change(page, -Bytes(page.Entries[place].Length));
        page.RemoveAt(place);
        if (page.Count > 0 || page == bucket)
        {
            return;
        }

        BucketPage before = bucket;
        while (before.Next != page)
        {
            before = before.Next!;
        }

        before.Next = page.Next;
        _file.Modify(before.Number);
        Free(page);
    }

    /// <summary>
    /// Returns a new bucket with the keys whose next bit of hash is 1. Both chains are packed afresh.
    /// </summary>
    public BucketPage Split(BucketPage bucket)
    {
        _moving.Count = 0;
        for (BucketPage? page = bucket; page is not null; page = page.Next)
        {
            _file.Read(page.Number);
            _moving.Append(page, 0, page.Count);
            Used -= page.Used;
            if (page != bucket)
            {
                Free(page);
            }
        }

        bucket.Count = 0;
        bucket.Used = 0;
        bucket.Next = null;
        _file.Modify(bucket.Number);
        BucketPage sibling = NewPage();
        ulong bit = 1UL << bucket.Depth;
        bucket.Depth++;
        sibling.Depth = bucket.Depth;
        double moved = 0;
        for (int i = 0; i < _moving.Count; i++)
        {
            bool moves = (HashOf(_moving.Keys[i]) & bit) != 0;
            Add(moves ? sibling : bucket, _moving.Keys[i], _moving.Entries[i]);
            if (moves)
            {
                moved += Bytes(_moving.Entries[i].Length);
            }
        }

        // Hashing a key again is priced as one comparison.
        _steps.Compare(_moving.Count);
        pool.Store.Log.Record((int)moved);
        return sibling;
    }

    private BucketPage AddOverflowPage(BucketPage bucket)
    {
        BucketPage last = bucket;
        while (last.Next is not null)
        {
            last = last.Next;
        }

        _file.Modify(last.Number);
        last.Next = NewPage();
        return last.Next;
    }

    private void Change(BucketPage page, double bytes)
    {
        _file.Modify(page.Number);
        page.Used += bytes;
        Used += bytes;
    }

    private void Free(BucketPage page)
    {
        _file.Free(page.Number);
        _spare.Push(page);
    }
}
