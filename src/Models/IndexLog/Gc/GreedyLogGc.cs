using IndexSim.Core;
using IndexSim.Core.Stores;

namespace IndexSim.Models.IndexLog.Gc;

[Component("greedy", "Collects the segment with the smallest live share")]
internal sealed record GreedyLogGc : LogGcSettings
{
    public override double? MiniatureError => MiniatureAccuracy.UsualError;

    public override bool OffersDeadestFirst => true;

    public override LogGcPolicy Create() => new Policy();

    /// <summary>A binary heap. A segment's live share only falls, so it only ever has to rise in the heap.</summary>
    private sealed class Policy : LogGcPolicy
    {
        private readonly List<ValueSegment> _heap = [];

        public override void Add(ISealedSegment segment)
        {
            var added = (ValueSegment)segment;
            added.HeapPlace = _heap.Count;
            _heap.Add(added);
            SiftUp(added);
        }

        public override void RecordDied(ISealedSegment segment) => SiftUp((ValueSegment)segment);

        public override ISealedSegment Peek() => _heap[0];

        public override ISealedSegment Take()
        {
            ValueSegment best = _heap[0];
            ValueSegment last = _heap[^1];
            Swap(best, last);
            _heap.RemoveAt(_heap.Count - 1);
            SiftDown(last);
            return best;
        }

        // Segments that were sealed early are small, so it is the live share that counts, and not the live bytes.
        private static bool Precedes(ValueSegment a, ValueSegment b) => a.LiveBytes * b.Bytes < b.LiveBytes * a.Bytes;

        private void SiftUp(ValueSegment segment)
        {
            while (segment.HeapPlace > 0)
            {
                ValueSegment parent = _heap[(segment.HeapPlace - 1) / 2];
                if (!Precedes(segment, parent))
                {
                    return;
                }

                Swap(segment, parent);
            }
        }

        private void SiftDown(ValueSegment segment)
        {
            for (int child = 1; child < _heap.Count; child = (2 * segment.HeapPlace) + 1)
            {
                if (child + 1 < _heap.Count && Precedes(_heap[child + 1], _heap[child]))
                {
                    child++;
                }

                if (!Precedes(_heap[child], segment))
                {
                    return;
                }

                Swap(_heap[child], segment);
            }
        }

        private void Swap(ValueSegment a, ValueSegment b)
        {
            (a.HeapPlace, b.HeapPlace) = (b.HeapPlace, a.HeapPlace);
            _heap[a.HeapPlace] = a;
            _heap[b.HeapPlace] = b;
        }
    }
}
