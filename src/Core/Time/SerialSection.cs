namespace IndexSim.Core.Time;

/// <summary>
/// Code that one thread runs at a time, as under a mutex, so that more cores cannot make it faster. Threads that
/// queue up while it is in use form the next group, which may do a part of its work side by side.
/// </summary>
public sealed class SerialSection(string name) : Resource(name)
{
    private Duration _lastGroupStarts;
    private Duration _lastGroupShares;
    private Duration _freeAt;

    /// <summary>
    /// The CPU time that it takes, inside the section, to wake a thread that has gone to sleep in its queue. Waiters
    /// spin while each has a core, and sleep when there are more of them.
    /// </summary>
    public Duration HandOver { get; init; }

    public bool IsTaken(Duration now) => _freeAt > now;

    /// <summary>Queues a thread, and returns the time at which it leaves.</summary>
    /// <param name="now">When it comes.</param>
    /// <param name="alone">Its time that nobody can share.</param>
    /// <param name="together">Its time that the others of its group can share.</param>
    public Duration Enter(Duration now, Duration alone, Duration together)
    {
        bool hasGroupBegun = _lastGroupStarts <= now;
        if (hasGroupBegun)
        {
            _lastGroupStarts = Duration.Max(now, _freeAt);
            _lastGroupShares = Duration.Zero;
            _freeAt = _lastGroupStarts;
        }

        Duration added = alone + Duration.Max(together - _lastGroupShares, Duration.Zero);
        _lastGroupShares = Duration.Max(_lastGroupShares, together);
        _freeAt += added;
        Busy += added;
        return _freeAt;
    }
}
