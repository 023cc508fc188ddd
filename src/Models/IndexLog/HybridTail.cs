using IndexSim.Models.Shared.Logs;

namespace IndexSim.Models.IndexLog;

/// <summary>
/// The part of FASTER's hybrid log that is in memory (Chandramouli et al., 2018). Its newest records are mutable and
/// are not written; those behind them are read-only, and stay in memory after they are written. A sync makes all of it
/// read-only. Epochs and the fuzzy region are left out, and the boundaries move by records, not pages.
/// </summary>
internal sealed class HybridTail(AppendLog log, Func<long> size, double mutableShare)
{
    // Sealed segments that still have mutable records, which GC must not count on.
    private readonly Queue<ValueSegment> _unsettled = new();
    private long _memoryFrom;
    private long _mutableFrom;

    /// <summary>
    /// Moves the boundaries after an append. The memory changes as the index does, but they never move back.
    /// </summary>
    public void Advance()
    {
        long bytes = size();
        _memoryFrom = Math.Max(_memoryFrom, log.Position - bytes);
        _mutableFrom = Math.Max(_mutableFrom, log.Position - (long)(mutableShare * bytes));
        log.HoldFrom(_mutableFrom);
    }

    public bool Holds(ValueSegment segment, int offset) => Position(segment, offset) >= _memoryFrom;

    public bool IsMutable(ValueSegment segment, int offset) =>
        Position(segment, offset) >= _mutableFrom && offset >= segment.Written;

    public void Add(ValueSegment segment) => _unsettled.Enqueue(segment);

    public bool IsUnsettled(ValueSegment segment) => _unsettled.Contains(segment);

    public ValueSegment? TakeSettled()
    {
        bool isSettled =
            _unsettled.TryPeek(out ValueSegment? oldest) && (oldest.End <= _mutableFrom || oldest.IsOnDevice);
        return isSettled ? _unsettled.Dequeue() : null;
    }

    private static long Position(ValueSegment segment, int offset) => segment.End - segment.Bytes + offset;
}
