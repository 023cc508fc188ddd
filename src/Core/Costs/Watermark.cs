namespace IndexSim.Core;

/// <summary>A position that only rises and that actors can wait for, such as the durable end of a log.</summary>
public sealed class Watermark(Clock clock, Action? raised = null)
{
    private readonly PriorityQueue<Actor, (long Position, long Arrival)> _waiters = new();
    private long _arrivals;

    public long Position { get; private set; }

    public void Raise(long position)
    {
        Position = Math.Max(Position, position);
        raised?.Invoke();
        while (_waiters.TryPeek(out _, out (long Position, long) wanted) && wanted.Position <= Position)
        {
            clock.Schedule(clock.Now, _waiters.Dequeue());
        }
    }

    public void WakeAt(long position, Actor actor) => _waiters.Enqueue(actor, (position, _arrivals++));
}

/// <summary>
/// Something that will have happened once a watermark reaches a position. The default token has already happened.
/// </summary>
public readonly record struct Token(Watermark? Watermark, long Position)
{
    public bool IsPending => Watermark is not null && Watermark.Position < Position;
}
