namespace IndexSim.Core.Caching;

/// <summary>Holds the indexes and filters of files, where they compete with blocks for a miniature's cache.</summary>
/// <remarks>
/// A miniature has fewer blocks, so each is used more often and the cache turns over sooner, both by the scale. It has
/// as many files as the real engine, so those are used no more often. An index or a filter therefore has to outlast a
/// block by the scale. They are kept in an LRU list of their own, and one leaves when it has been idle that many times
/// as long as the blocks that are being evicted.
/// </remarks>
public sealed class MetadataCache
{
    // A miniature's few blocks leave at ragged ages, and the youngest would otherwise decide. The number is assumed.
    private const int EvictionsAveraged = 256;

    private readonly Cache _blocks;
    private readonly Cache _metadata;
    private readonly Scale _scale;

    // For each frame of the two caches. Time is counted in uses.
    private (long Id, long Time)[] _blockUses = [];
    private long[] _metadataUses = [];
    private long _now;
    private long _evictions;
    private double _blockLife;

    /// <param name="blocks">The cache of blocks, which lends the room.</param>
    /// <param name="scale">The miniature's scale.</param>
    public MetadataCache(Cache blocks, Scale scale)
    {
        _blocks = blocks;
        _scale = scale;
        _metadata = new Cache(CachePolicy.Lru, () => blocks.WholeCapacity);
        blocks.Evicting += EvictOlderMetadata;
    }

    /// <summary>Uses an index or a filter, and returns whether the real cache would have had it.</summary>
    /// <param name="frame">Where its file keeps its frame number, which is 0 before its first use.</param>
    /// <param name="id">A number that no other item has.</param>
    /// <param name="size">Its shrunken size.</param>
    public bool Use(ref int frame, long id, int size)
    {
        // A real file misses once when it is new. A miniature makes new files far more often, so that miss is left out.
        bool isNew = frame == FrameQueues.None;
        bool isCached = _metadata.Touch(frame, id);
        if (!isCached)
        {
            frame = _metadata.Add(id, size);
            _blocks.Lent = _metadata.Bytes;
            Arrays.Reserve(ref _metadataUses, frame + 1);
        }

        _metadataUses[frame] = ++_now;
        return isCached || isNew;
    }

    /// <summary>To be called whenever a block is added or used.</summary>
    public void NoteBlockUse(int frame, long id)
    {
        Arrays.Reserve(ref _blockUses, frame + 1);
        _blockUses[frame] = (id, ++_now);
    }

    /// <summary>Drops an item of a deleted file, which would otherwise linger for too long.</summary>
    public void Drop(int frame, long id)
    {
        if (_metadata.Holds(frame, id))
        {
            _metadata.Remove(frame);
            _blocks.Lent = _metadata.Bytes;
        }
    }

    private void EvictOlderMetadata(int block)
    {
        // The cache may also hold a value log's records, whose uses are not noted.
        if (block >= _blockUses.Length || !_blocks.Holds(block, _blockUses[block].Id))
        {
            return;
        }

        _evictions++;
        long idle = _now - _blockUses[block].Time;
        _blockLife += (idle - _blockLife) / Math.Min(_evictions, EvictionsAveraged);
        while (_metadata.Bytes > 0)
        {
            int oldest = _metadata.Queues.Oldest(queue: 0);
            if (_now - _metadataUses[oldest] <= _scale.Grow(_blockLife))
            {
                break;
            }

            _metadata.Remove(oldest);
        }

        _blocks.Lent = _metadata.Bytes;
    }
}
