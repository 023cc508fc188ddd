using IndexSim.Core;
using IndexSim.Models.Miniatures;
using IndexSim.Models.Shared.Checkpointing;

namespace IndexSim.Models.Fractal;

/// <summary>
/// Moves a store's nodes between its cache and its file. Reads bring in one partition; a change needs the whole node.
/// </summary>
internal sealed class NodeCache : IWorker, IStorePart
{
    // A node is weighed again only once it has changed by one part in this many, which spares most puts the work.
    private const int ReweighRatio = 32;

    private readonly Cache _cache;
    private readonly Steps _steps;
    private readonly Queue<FractalNode> _leaving = new();
    private FractalNode?[] _wholeNodes = [];
    private long _leavingBytes;
    private long _lastId;

    public NodeCache(Store store, FractalSettings settings)
    {
        StoreContext context = store.Context;
        Store = store;
        Settings = settings;
        _cache = store.Cache;
        _steps = context.Steps;
        Blocks = new BlockFile(context, Size.Page);
        Miniature = new FractalMiniature(context, settings);
        _cache.Evicting = Evict;
        for (int thread = 0; thread < settings.EvictionThreads; thread++)
        {
            context.Background.Add(this);
        }
    }

    public Store Store { get; }

    public FractalSettings Settings { get; }

    public BlockFile Blocks { get; }

    public FractalMiniature Miniature { get; }

    /// <summary>Every dirty node, and some that eviction has written since.</summary>
    public List<FractalNode> Changed { get; } = [];

    public string Pool => "eviction";

    public long Debt => _leavingBytes;

    // Writers wait once unwritten nodes have swollen the cache by half. Assumed.
    public double WriteRateLimit =>
        _leavingBytes > Math.Max(Miniature.NodeSize.Whole, _cache.Capacity / 2) ? 0 : double.PositiveInfinity;

    public double? StopShrinkage => Miniature.NodeShrinkage;

    /// <summary>Gets a buffer or a basement node into memory for a query.</summary>
    public void Read(FractalNode node, int place)
    {
        if (node.IsWhole)
        {
            _cache.Touch(node.Cached.Frame, node.Cached.Id == 0 ? -1 : node.Cached.Id);
            return;
        }

        ref Partition part = ref node.Partitions[place];
        if (Store.Reader.TryUse(part.Frame, part.Id) || part.Bytes == 0)
        {
            return;
        }

        // A basement node has its real size. A buffer has shrunk with its node, but is as slow to read as the real one.
        double growth = node.Level == 0 ? 1 : Miniature.NodeShrinkage;
        long offset = node.Block.Offset + (long)(part.Offset * node.Tree.CompressesTo);
        int stored = Stored(node, part.Bytes * growth);
        using (Store.Reader.Miss(out part.Frame, part.Id, part.Bytes, stored))
        {
            Place(part.Frame, whole: null);
            if (growth > 1)
            {
                Blocks.File.ReadAtFullSize(offset, Miniature.ShareOfRead(stored));
            }
            else
            {
                Blocks.File.Read(offset, stored);
            }

            _steps.Decompress(Settings.Compression, part.Bytes * growth);
        }
    }

    /// <summary>
    /// Shrunken nodes are as many as the real ones, but fewer queries pass while one ages in the cache. So a query also
    /// keeps warm the neighbouring buffers and dirty children that the queries it stands for would have used. It reads
    /// nothing for them.
    /// </summary>
    public void TouchNeighbours(FractalNode node, int place)
    {
        int queries = Math.Min((int)Math.Round(Miniature.NodeShrinkage), node.Count);
        for (int query = 1; query < queries; query++)
        {
            place = place + 1 == node.Count ? 0 : place + 1;
            (long id, int frame, _) = node.Children[place].Cached;
            if (id != 0)
            {
                _cache.Touch(frame, id);
            }

            if (!node.IsWhole)
            {
                _cache.Touch(node.Partitions[place].Frame, node.Partitions[place].Id);
            }
        }
    }

    /// <summary>Call before changing a node, and <see cref="Resize"/> afterwards.</summary>
    public void Open(FractalNode node, bool byClient)
    {
        if (!node.IsWhole)
        {
            ReadRest(node, byClient);
        }
        else if (!node.IsDirty)
        {
            // The checkpoint needs the node as it was, so it is cloned.
            _steps.Compute((double)node.Bytes / Size.KiB * _steps.Cpu.IoKibibyte.Nanoseconds);
        }

        node.IsDirty = true;
        if (!node.IsListed)
        {
            node.IsListed = true;
            Changed.Add(node);
        }
    }

    public void Resize(FractalNode node)
    {
        if (Store.IsLoading)
        {
            return;
        }

        (long id, int frame, int bytes) = node.Cached;
        bool isWeighed = id != 0 && Math.Abs(node.Bytes - bytes) <= bytes / ReweighRatio;
        if (isWeighed && _cache.Touch(frame, id))
        {
            return;
        }

        Release(node);
        id = ++_lastId;
        bytes = (int)Math.Max(1, node.Bytes);
        frame = Add(id, bytes, node);
        node.Cached = (id, frame, bytes);
    }

    /// <summary>Drops an open node that is no longer in its tree.</summary>
    public void Forget(FractalNode node)
    {
        Release(node);
        Blocks.Drop(node.Block);
        node.IsDirty = false;
        node.IsPending = false;
        node.Block = default;
    }

    public void Write(FractalNode node, Cause cause)
    {
        _steps.Compress(Settings.Compression, node.Bytes);
        _steps.Count(Counter.PageWrites, 1 / Miniature.NodeShrinkage);
        Blocks.Drop(node.Block, byCheckpoint: node.IsPending);
        node.Block = Blocks.Allocate(Stored(node, node.Bytes), byCheckpoint: node.IsPending);
        WriteStream(node.Block, cause);

        // What the checkpoint wrote of a node that has changed since was the clone.
        node.IsDirty &= node.IsPending;
        node.IsPending = false;
        if (node.IsDirty)
        {
            return;
        }

        bool stays = node.Cached.Id != 0;
        Release(node);
        Divide(node);
        foreach (ref Partition part in node.Partitions)
        {
            part.Frame = stays && part.Bytes > 0 ? Add(part.Id, part.Bytes, null) : 0;
        }
    }

    public bool Work()
    {
        if (!_leaving.TryDequeue(out FractalNode? node))
        {
            return false;
        }

        while (node.IsLeaving)
        {
            Write(node, node.IsPending ? Cause.Checkpoint : Cause.Eviction);
        }

        return true;
    }

    private static int Stored(FractalNode node, double bytes) => (int)Math.Max(1, bytes * node.Tree.CompressesTo);

    private int Add(long id, int bytes, FractalNode? whole)
    {
        int frame = _cache.Add(id, bytes);
        Place(frame, whole);
        return frame;
    }

    private void Place(int frame, FractalNode? whole)
    {
        Arrays.Reserve(ref _wholeNodes, frame + 1);
        _wholeNodes[frame] = whole;
    }

    private void WriteStream(FileBlock block, Cause cause)
    {
        _steps.BeginStream(block.Bytes * Miniature.NodeShrinkage);
        for (int done = 0; done < block.Bytes; done += Size.StreamRequest)
        {
            Blocks.File.WriteStream(block.Offset + done, Math.Min(block.Bytes - done, Size.StreamRequest), cause);
        }
    }

    private void ReadStream(long offset, int bytes)
    {
        _steps.BeginStream(bytes * Miniature.NodeShrinkage);
        for (int done = 0; done < bytes; done += Size.StreamRequest)
        {
            Blocks.File.ReadStream(offset + done, Math.Min(bytes - done, Size.StreamRequest));
        }
    }

    private void Evict(int frame)
    {
        if (_wholeNodes[frame] is { } node)
        {
            node.IsLeaving = true;
            node.Cached = (0, 0, node.Cached.Bytes);
            _leavingBytes += node.Cached.Bytes;
            _leaving.Enqueue(node);
            Store.Context.Background.Wake();
        }
    }

    private void Release(FractalNode node)
    {
        if (node.Cached.Id != 0)
        {
            _cache.Remove(node.Cached.Frame);
        }

        if (node.IsLeaving)
        {
            _leavingBytes -= node.Cached.Bytes;
        }

        node.IsLeaving = false;
        node.Cached = default;
    }

    private void ReadRest(FractalNode node, bool byClient)
    {
        long missing = 0;
        foreach (ref Partition part in node.Partitions)
        {
            if (_cache.Holds(part.Frame, part.Id))
            {
                _cache.Remove(part.Frame);
            }
            else
            {
                missing += part.Bytes;
            }
        }

        node.PartitionCount = 0;
        if (missing == 0)
        {
            return;
        }

        // The missing partitions are read as one run. A shrunken node is that share of a real miss.
        int stored = Stored(node, missing);
        _steps.Count(Counter.Misses, 1 / Miniature.NodeShrinkage);
        _steps.Count(Counter.BytesMissed, stored);
        if (byClient)
        {
            Blocks.File.Read(node.Block.Offset, stored);
        }
        else
        {
            ReadStream(node.Block.Offset, stored);
        }

        _steps.Decompress(Settings.Compression, missing);
    }

    private void Divide(FractalNode node)
    {
        if (node.Level == 0)
        {
            DivideIntoBasements(node);
            return;
        }

        long offset = 0;
        foreach (MessageBuffer buffer in node.Buffers)
        {
            _lastId++;
            node.AddPartition(new Partition(0, offset, (int)buffer.Bytes, _lastId));
            offset += buffer.Bytes;
        }
    }

    // A leaf is cut evenly into the nearest whole number of basement nodes, so that they keep their size in a shrunken
    // leaf.
    private void DivideIntoBasements(FractalNode leaf)
    {
        double basements = Math.Max(1, Math.Round((double)leaf.Bytes / Settings.BasementSize));
        double share = leaf.Bytes / basements;
        long offset = 0;
        int place = 0;
        do
        {
            int bytes = 0;
            while (place < leaf.Count && bytes < share)
            {
                bytes += leaf.Tree.RowBytes(leaf.Entries[place]);
                place++;
            }

            _lastId++;
            leaf.AddPartition(new Partition(place, offset, bytes, _lastId));
            offset += bytes;
        } while (place < leaf.Count);
    }
}
