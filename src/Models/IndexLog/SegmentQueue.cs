namespace IndexSim.Models;

/// <summary>
/// Segments in the order in which GC should take them: a binary heap in which a segment rises as its records die.
/// </summary>
internal sealed class SegmentQueue(LogGc gc)
{
    private readonly List<ValueSegment> _heap = [];
    private long _sealed;

    public IReadOnlyList<ValueSegment> Segments => _heap;

    public ValueSegment Best => _heap[0];

    public void Add(ValueSegment segment)
    {
        segment.QueuePlace = _heap.Count;
        segment.SealOrder = _sealed++;
        _heap.Add(segment);
        Update(segment);
    }

    /// <summary>A segment has fewer live bytes. Returns whether it is in the queue.</summary>
    public bool Update(ValueSegment segment)
    {
        while (segment.QueuePlace > 0 && _heap[(segment.QueuePlace - 1) / 2] is var parent && Precedes(segment, parent))
        {
            Swap(segment, parent);
        }

        return segment.QueuePlace >= 0;
    }

    public ValueSegment TakeBest()
    {
        ValueSegment best = Best;
        ValueSegment last = _heap[^1];
        Swap(best, last);
        _heap.RemoveAt(_heap.Count - 1);
        best.QueuePlace = -1;
        for (int child = 1; child < _heap.Count; child = (2 * last.QueuePlace) + 1)
        {
            child += child + 1 < _heap.Count && Precedes(_heap[child + 1], _heap[child]) ? 1 : 0;
            if (!Precedes(_heap[child], last))
            {
                break;
            }

            Swap(_heap[child], last);
        }

        return best;
    }

    // Segments that were sealed early are small, so greedy goes by the share that is live. That share only falls.
    private bool Precedes(ValueSegment a, ValueSegment b) =>
        gc == LogGc.Fifo ? a.SealOrder < b.SealOrder : a.LiveBytes * b.Bytes < b.LiveBytes * a.Bytes;

    private void Swap(ValueSegment a, ValueSegment b)
    {
        (a.QueuePlace, b.QueuePlace) = (b.QueuePlace, a.QueuePlace);
        (_heap[a.QueuePlace], _heap[b.QueuePlace]) = (a, b);
    }
}
