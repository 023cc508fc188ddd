using IndexSim.Core.Units;

namespace IndexSim.Models.IndexLog.Gc;

/// <summary>Keeps the sealed segments of one log in the order in which GC should take them.</summary>
public abstract class LogGcPolicy
{
    /// <summary>A segment has been sealed, and may be collected from now on.</summary>
    public abstract void Add(ISealedSegment segment);

    /// <summary>A record has died in a segment that was added and has not been taken.</summary>
    public virtual void RecordDied(ISealedSegment segment) { }

    /// <summary>The segment that <see cref="Take"/> would give. There is at least one.</summary>
    public abstract ISealedSegment Peek();

    /// <summary>Removes the segment to collect next.</summary>
    public abstract ISealedSegment Take();
}

/// <summary>A segment of a value log, as its GC policy sees it.</summary>
public interface ISealedSegment
{
    ScaledBytes Size { get; }

    /// <summary>The part of its size that is in records which the index still points at.</summary>
    ScaledBytes LiveSize { get; }

    /// <summary>How many segments were sealed before it.</summary>
    long SealOrder { get; }
}
