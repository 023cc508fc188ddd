namespace IndexSim.Core;

/// <summary>
/// The virtual clock and its event queue: a binary heap of plain numbers. Events at one instant fire in the order they
/// were scheduled.
/// </summary>
public sealed class Clock
{
    // An event's order holds its sequence number above its actor's id, which keeps references out of the heap.
    private const int ActorBits = 22;
    private const long ActorMask = (1 << ActorBits) - 1;

    private readonly List<Actor> _actors = [];

    // The last event is followed by one that never fires, so that every child has a sibling.
    private Event[] _heap = new Event[64];
    private int _count;
    private long _sequence;

    // The root has fired and is left in place, because the actor that it woke usually schedules a successor.
    private bool _rootIsSpent;

    public Duration Now { get; private set; }

    public void Schedule(Duration time, Actor actor)
    {
        long order = (_sequence << ActorBits) | (long)actor.Id;
        _sequence++;
        var added = new Event(time.Nanoseconds, order);
        if (_rootIsSpent)
        {
            _rootIsSpent = false;
            ReplaceRoot(added);
            return;
        }

        if (_count + 1 >= _heap.Length)
        {
            Array.Resize(ref _heap, _count * 2);
        }

        _count++;
        _heap[_count] = Event.Never;
        SiftUp(_count - 1, added);
    }

    /// <summary>Fires the next event. Returns false if there is none.</summary>
    public bool Advance()
    {
        if (_rootIsSpent)
        {
            _rootIsSpent = false;
            _count--;
            Event last = _heap[_count];
            _heap[_count] = Event.Never;
            ReplaceRoot(last);
        }

        if (_count == 0)
        {
            return false;
        }

        Event next = _heap[0];
        _rootIsSpent = true;
        Now = new Duration(next.Time);
        int actor = (int)(next.Order & ActorMask);
        _actors[actor].Wake();
        return true;
    }

    internal int Register(Actor actor)
    {
        _actors.Add(actor);
        return _actors.Count - 1;
    }

    // A new event usually belongs near the bottom, so the hole sinks all the way without comparing against it.
    private void ReplaceRoot(Event added)
    {
        Event[] heap = _heap;
        int count = _count;
        int hole = 0;
        for (int child = 1; child < count; child = (2 * hole) + 1)
        {
            // The earlier child is chosen without a branch, which the processor could not predict.
            child += heap[child + 1].OneIfBefore(heap[child]);
            heap[hole] = heap[child];
            hole = child;
        }

        SiftUp(hole, added);
    }

    private void SiftUp(int hole, Event added)
    {
        Event[] heap = _heap;
        while (hole > 0)
        {
            int parent = (hole - 1) >> 1;
            if (added.OneIfBefore(heap[parent]) == 0)
            {
                break;
            }

            heap[hole] = heap[parent];
            hole = parent;
        }

        heap[hole] = added;
    }

    private readonly record struct Event(long Time, long Order)
    {
        public static Event Never => new(long.MaxValue, long.MaxValue);

        // The sign of the difference in time, which borrows from the difference in order.
        public int OneIfBefore(in Event other) => (int)((Time - other.Time + ((Order - other.Order) >> 63)) >>> 63);
    }
}
