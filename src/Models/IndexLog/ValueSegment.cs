using IndexSim.Core;

namespace IndexSim.Models;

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

internal sealed class ValueSegment(IFile file, uint firstAddress, int capacity) : LogSegment(file)
{
    public const int InMerge = -2;

    public uint FirstAddress => firstAddress;

    public Record[] Records { get; } = new Record[capacity];

    public int Count { get; set; }

    public long LiveBytes { get; set; }

    /// <summary>The first of its records' ids in the cache.</summary>
    public long Id { get; set; }

    /// <summary>Where it stands among the segments waiting for GC, or <see cref="InMerge"/>, or -1.</summary>
    public int QueuePlace { get; set; } = -1;

    public long SealOrder { get; set; }

    /// <summary>Whether GC has chosen it.</summary>
    public bool IsVictim { get; set; }

    public long DeadBytes => Bytes - LiveBytes;
}
