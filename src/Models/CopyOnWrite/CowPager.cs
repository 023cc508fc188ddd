using IndexSim.Core;
using IndexSim.Models.Miniatures;
using IndexSim.Models.Shared;
using IndexSim.Models.Shared.Checkpointing;

namespace IndexSim.Models.CopyOnWrite;

/// <summary>
/// Moves the pages of a store's trees between the cache and the file, and knows the dirty ones. The load bypasses the
/// cache.
/// </summary>
internal sealed class CowPager
{
    // A new charge costs a trip through the cache, so it waits until a page has changed by one part in this many.
    private const int RechargeRatio = 32;

    private readonly Steps _steps;
    private readonly Cache _cache;
    private readonly CacheReader _reader;

    // By level, the least recently changed first.
    private readonly List<LinkedList<CowPage>> _dirty = [new()];
    private CowPage[] _byFrame = [];

    public CowPager(Store store, CopyOnWriteSettings settings)
    {
        Store = store;
        Settings = settings;
        _steps = store.Context.Steps;
        double fill = (settings.EvictionTarget + settings.EvictionTrigger) / 2;
        _cache = new Cache(settings.Replacement, () => (long)(fill * store.Context.Memory.Cache))
        {
            Evicting = Evict,
            Ghosts = store.Context.Ghosts,
        };
        _reader = new CacheReader(_cache, store);
        Miniature = new PageMiniature(store.Context);
        Blocks = new BlockFile(store.Context, settings.BlockUnit);
        Evictor = new CowEvictor(this);
    }

    public Store Store { get; }

    public CopyOnWriteSettings Settings { get; }

    public PageMiniature Miniature { get; }

    public BlockFile Blocks { get; }

    public CowEvictor Evictor { get; }

    public List<CowTree> Trees { get; } = [];

    public long DirtyLeafBytes { get; private set; }

    public IReadOnlyList<LinkedList<CowPage>> Dirty => _dirty;

    public long NewIds() => _cache.NewIds();

    /// <summary>Brings a page into the cache, reading it if it has ever been written.</summary>
    public void Read(CowPage page)
    {
        if (Store.IsLoading || _reader.TryUse(page.Frame, page.CacheId))
        {
            return;
        }

        if (!page.Block.Exists)
        {
            Admit(page);
            return;
        }

        page.Charge = Footprint(page);
        using (_reader.Miss(out int frame, page.CacheId, page.Charge, page.Block.Bytes))
        {
            Place(page, frame);
            Blocks.File.Read(page.Block.Offset, page.Block.Bytes);
            _steps.Decompress(CodecOf(page), page.Bytes);
        }
    }

    /// <summary>Makes a page's ancestors more recent than it is, so that they outlast it in the cache.</summary>
    public void KeepAncestors(CowPage page)
    {
        for (CowPage? above = page.Parent; above is not null; above = above.Parent)
        {
            _cache.Touch(above.Frame, above.CacheId);
        }
    }

    /// <summary>Notes that a page's contents have changed.</summary>
    public void Modify(CowPage page)
    {
        if (Store.IsLoading)
        {
            return;
        }

        if (!IsCached(page))
        {
            Read(page);
        }
        else if (Math.Abs(Footprint(page) - page.Charge) > page.Charge / RechargeRatio)
        {
            Token loading = _cache.Loading(page.Frame);
            MarkClean(page);
            _cache.Remove(page.Frame);
            Admit(page);
            _cache.Loading(page.Frame) = loading;
        }

        MarkDirty(page);
    }

    /// <summary>
    /// Notes a new value beside a dirty leaf. Old versions are discarded, so these never outgrow the leaf itself.
    /// </summary>
    public void AddUpdate(CowPage leaf, int length)
    {
        if (Settings.UpdateOverhead is { } overhead && leaf.IsDirty)
        {
            int updateBytes = (int)((length + overhead) * (1 + Settings.CacheOverhead));
            int bytes = Math.Clamp(leaf.Charge - leaf.UpdateBytes, 0, updateBytes);
            leaf.UpdateBytes += bytes;
            DirtyLeafBytes += bytes;
        }
    }

    /// <summary>Writes a page to a new place, which its parent then has to record.</summary>
    public void Write(CowPage page, Cause cause)
    {
        MarkClean(page);
        page.UpdateBytes = 0;
        _steps.Count(Counter.PageWrites);
        _steps.Compress(CodecOf(page), page.Bytes);
        FileBlock old = page.Block;
        double withoutValues = Settings.PageOverhead + page.Bytes - page.ValueBytes;
        page.Block = WriteBlock(withoutValues + Compressed(page.ValueBytes), cause);
        Blocks.Drop(old);
        if (page.Parent is { } parent)
        {
            MarkDirty(parent);
        }
    }

    /// <summary>Writes whole allocation units to a new place.</summary>
    public FileBlock WriteBlock(double bytes, Cause cause)
    {
        int units = (int)Math.Max(1, Math.Ceiling(bytes / Settings.BlockUnit));
        FileBlock block = Blocks.Allocate(units * Settings.BlockUnit);
        Blocks.File.Write(block.Offset, block.Bytes, cause);
        return block;
    }

    /// <summary>Reads a block that is never cached.</summary>
    public void ReadBlock(FileBlock block)
    {
        _steps.Miss(block.Bytes);
        Blocks.File.Read(block.Offset, block.Bytes);
    }

    public double Compressed(int valueBytes) => valueBytes * Store.Context.Data.ShareLeftBy(Settings.Compression);

    /// <summary>Takes a page out of the cache without writing it.</summary>
    public void Forget(CowPage page)
    {
        MarkClean(page);
        page.UpdateBytes = 0;
        if (IsCached(page))
        {
            _cache.Remove(page.Frame);
        }
    }

    public int Footprint(CowPage page)
    {
        int perEntry = page.Level == 0 ? Settings.CachedRowOverhead : Settings.CachedChildOverhead;
        double bytes = Settings.PageOverhead + page.Bytes + ((double)page.Count * perEntry);
        return (int)(bytes * (1 + Settings.CacheOverhead)) + 1;
    }

    private static int LeafBytes(CowPage page) => page.Level == 0 ? page.Charge + page.UpdateBytes : 0;

    private bool IsCached(CowPage page) => _cache.Holds(page.Frame, page.CacheId);

    private Codec CodecOf(CowPage page) => page.Level == 0 ? Settings.Compression : Codec.None;

    private void Admit(CowPage page)
    {
        page.Charge = Footprint(page);
        Place(page, _cache.Add(page.CacheId, page.Charge));
    }

    private void Place(CowPage page, int frame)
    {
        page.Frame = frame;
        Arrays.Reserve(ref _byFrame, page.Frame + 1);
        _byFrame[page.Frame] = page;
    }

    private void MarkDirty(CowPage page)
    {
        while (_dirty.Count <= page.Level)
        {
            _dirty.Add(new());
        }

        MarkClean(page);
        _dirty[page.Level].AddLast(page.DirtyLink);
        DirtyLeafBytes += LeafBytes(page);
    }

    private void MarkClean(CowPage page)
    {
        if (page.IsDirty)
        {
            _dirty[page.Level].Remove(page.DirtyLink);
            DirtyLeafBytes -= LeafBytes(page);
        }
    }

    private void Evict(int frame)
    {
        if (_byFrame[frame].IsDirty)
        {
            Write(_byFrame[frame], Cause.Eviction);
        }
    }
}
