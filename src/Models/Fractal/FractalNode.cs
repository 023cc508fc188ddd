using IndexSim.Core;
using IndexSim.Core.Units;
using IndexSim.Models.Shared;
using IndexSim.Models.Shared.Checkpointing;

namespace IndexSim.Models.Fractal;

/// <summary>The messages that wait for one child, in key order. Those for one key are all kept, newest first.</summary>
internal sealed class MessageBuffer() : SortedKeys(4)
{
    public long Bytes { get; set; }

    /// <summary>Takes a range of newer messages, merging from the end so that no second array is needed.</summary>
    public void Merge(SortedKeys newer, int first, int end)
    {
        int old = Count - 1;
        Reserve(Count + end - first);
        Count += end - first;
        long[] keys = Keys;
        Entry[] entries = Entries;
        int from = end - 1;
        for (int to = Count - 1; from >= first; to--)
        {
            if (old >= 0 && keys[old] >= newer.Keys[from])
            {
                keys[to] = keys[old];
                entries[to] = entries[old];
                old--;
            }
            else
            {
                keys[to] = newer.Keys[from];
                entries[to] = newer.Entries[from];
                from--;
            }
        }
    }
}

/// <summary>What a clean node is read and cached by: a leaf's basement node, or one buffer of an inner node.</summary>
/// <param name="End">For a basement node, the place after its last row.</param>
/// <param name="Offset">Where it starts in the node, before compression.</param>
/// <param name="Bytes">Its size before compression.</param>
/// <param name="Id">Its id in the cache.</param>
internal record struct Partition(int End, long Offset, int Bytes, long Id)
{
    /// <summary>Where the cache last held it.</summary>
    public int Frame;
}

/// <summary>A leaf holds rows. An inner node holds each child's lowest key, and a buffer for each child.</summary>
internal sealed class FractalNode(FractalTree tree, int level) : SortedKeys(4)
{
    private Partition[] _partitions = [];

    public FractalTree Tree => tree;

    public int Level => level;

    public FractalNode? Parent { get; set; }

    public List<FractalNode> Children { get; } = [];

    public List<MessageBuffer> Buffers { get; } = [];

    /// <summary>Its rows or its messages, added up.</summary>
    public long Bytes { get; set; }

    /// <summary>The same, to set against the limits of a node in the miniature.</summary>
    public ScaledBytes Size => new(Bytes);

    /// <summary>Bytes of messages beyond its capacity.</summary>
    public ScaledBytes Excess { get; set; }

    public bool IsQueuedToFlush { get; set; }

    /// <summary>Whether it has changed since it was written, or since the running checkpoint began.</summary>
    public bool IsDirty { get; set; }

    /// <summary>Whether the running checkpoint has yet to write it.</summary>
    public bool IsPending { get; set; }

    /// <summary>Whether it is among the nodes that the next checkpoint will look at.</summary>
    public bool IsListed { get; set; }

    /// <summary>Whether it has been evicted, and stays in memory only until it is written.</summary>
    public bool IsLeaving { get; set; }

    /// <summary>A node that has to be written is in memory whole. Any other is cached by partition.</summary>
    public bool IsWhole => IsDirty || IsPending;

    public (long Id, int Frame, int Bytes) Cached { get; set; }

    public FileBlock Block { get; set; }

    public int PartitionCount { get; set; }

    public Span<Partition> Partitions => _partitions.AsSpan(0, PartitionCount);

    public int ChildFor(long key)
    {
        int place = LowerBound(key);
        return HasAt(place, key) ? place : place - 1;
    }

    public int BasementAt(int place)
    {
        int basement = (int)((long)place * PartitionCount / (Count + 1));
        while (basement > 0 && _partitions[basement - 1].End > place)
        {
            basement--;
        }

        while (basement < PartitionCount - 1 && _partitions[basement].End <= place)
        {
            basement++;
        }

        return basement;
    }

    public void AddPartition(Partition partition)
    {
        Arrays.Reserve(ref _partitions, PartitionCount + 1);
        _partitions[PartitionCount] = partition;
        PartitionCount++;
    }

    public void AddChild(int place, long lowestKey, FractalNode child, MessageBuffer buffer)
    {
        Insert(place, lowestKey, default);
        Children.Insert(place, child);
        Buffers.Insert(place, buffer);
        child.Parent = this;
    }

    public void RemoveChildren(int place, int count)
    {
        Children.RemoveRange(place, count);
        Buffers.RemoveRange(place, count);
        for (int i = count - 1; i >= 0; i--)
        {
            RemoveAt(place + i);
        }
    }

    public int FullestBuffer()
    {
        int fullest = 0;
        for (int place = 1; place < Count; place++)
        {
            if (Buffers[place].Bytes > Buffers[fullest].Bytes)
            {
                fullest = place;
            }
        }

        return fullest;
    }
}
