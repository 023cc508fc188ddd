using IndexSim.Core;
using IndexSim.Core.Units;
using IndexSim.Models.IndexLog.Gc;
using IndexSim.Models.Shared.Logs;

namespace IndexSim.Models.IndexLog;

/// <summary>
/// A record of the value log: its row, where it starts in its segment, and its frame in the cache, which is
/// complemented once it is dead.
/// </summary>
internal struct Record
{
    public long Key;
    public Entry Entry;
    public int Offset;
    public int Frame;
}

internal enum SegmentState
{
    /// <summary>It is empty or being filled, or still has mutable records.</summary>
    Open,

    /// <summary>The GC policy holds it.</summary>
    Candidate,

    /// <summary>A trigger has chosen it with others, and GC has not begun on it.</summary>
    InMerge,

    /// <summary>GC is collecting it.</summary>
    Victim,
}

internal sealed class ValueSegment(IFile file, uint firstAddress, int capacity) : LogSegment(file), ISealedSegment
{
    public uint FirstAddress => firstAddress;

    public Record[] Records { get; } = new Record[capacity];

    public int Count { get; set; }

    public long LiveBytes { get; set; }

    /// <summary>The first of its records' ids in the cache.</summary>
    public long Id { get; set; }

    public SegmentState State { get; set; }

    /// <summary>Where it stands in the heap of greedy GC.</summary>
    public int HeapPlace { get; set; }

    public long SealOrder { get; set; }

    public ScaledBytes LiveSize => new(LiveBytes);

    public ScaledBytes DeadSize => new(Bytes - LiveBytes);
}
