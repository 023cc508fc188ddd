using IndexSim.Core;

namespace IndexSim.Host.Measuring;

/// <summary>
/// Takes snapshots at even times through a run whose length is not known beforehand. Whenever it has too many, it drops
/// every other one and doubles its interval.
/// </summary>
internal sealed class TimeSampler : Actor
{
    // After any doubling, this leaves four for each slice of the timeline.
    private const int MostIntervals = 8 * Recorder.Slices;

    private readonly Func<Snapshot> _take;
    private List<Snapshot> _snapshots;
    private Duration _interval = Duration.FromSeconds(1e-6);
    private bool _isStopped;

    public TimeSampler(Clock clock, Func<Snapshot> take)
        : base(clock)
    {
        _take = take;
        _snapshots = [take()];
        clock.Schedule(clock.Now + _interval, this);
    }

    public override void Wake()
    {
        if (_isStopped)
        {
            return;
        }

        _snapshots.Add(_take());
        if (_snapshots.Count > MostIntervals)
        {
            _snapshots = [.. _snapshots.Where((_, i) => i % 2 == 0)];
            _interval += _interval;
        }

        Clock.Schedule(Clock.Now + _interval, this);
    }

    /// <summary>Returns the snapshots, of which the last is taken now.</summary>
    public List<Snapshot> Stop()
    {
        _isStopped = true;
        return [.. _snapshots, _take()];
    }
}
