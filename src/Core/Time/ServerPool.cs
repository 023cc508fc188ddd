namespace IndexSim.Core;

/// <summary>
/// Identical servers behind one first-come, first-served queue. A job's length is known when it arrives, so its end is
/// too, and queueing takes no events.
/// </summary>
public sealed class ServerPool(string name, int servers = 1) : Resource(name, servers)
{
    // The times at which the servers come free, ascending around a ring that starts at _first.
    private readonly Duration[] _freeAt = new Duration[servers];
    private int _first;

    /// <summary>When a job that arrives at <paramref name="arrival"/> would start.</summary>
    public Duration StartFor(Duration arrival) => Duration.Max(arrival, _freeAt[_first]);

    /// <summary>Queues a job and returns the time at which it ends.</summary>
    public Duration Serve(Duration arrival, Duration length)
    {
        Duration[] freeAt = _freeAt;
        Duration end = StartFor(arrival) + length;
        Busy += length;

        // The first server takes the job, which makes its slot the ring's last. Its end is then sorted into place.
        int slot = _first;
        _first = slot + 1 == freeAt.Length ? 0 : slot + 1;
        while (slot != _first)
        {
            int before = (slot == 0 ? freeAt.Length : slot) - 1;
            if (freeAt[before] <= end)
            {
                break;
            }

            freeAt[slot] = freeAt[before];
            slot = before;
        }

        freeAt[slot] = end;
        return end;
    }
}
