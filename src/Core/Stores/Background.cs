namespace IndexSim.Core;

/// <summary>
/// One background thread of a store. A job such as a compaction spans many calls of <see cref="Work"/>: the first
/// reserves its inputs, each notes a slice of its cost, and the last makes its result visible. Time passes between the
/// calls.
/// </summary>
public interface IWorker
{
    /// <summary>The pool that the thread belongs to, as results name it.</summary>
    string Pool { get; }

    /// <summary>Does the next slice of work. Returns false if there was none.</summary>
    bool Work();
}

/// <summary>A store's background threads and timers.</summary>
public sealed class Background(Steps steps, Clock clock)
{
    private readonly List<IWorker> _workers = [];
    private readonly List<Resource> _locks = [];
    private readonly List<(Duration Period, Action Tick)> _timers = [];

    public IReadOnlyList<IWorker> Workers => _workers;

    /// <summary>What clients can hold only one at a time.</summary>
    public IReadOnlyList<Resource> Locks => _locks;

    public IReadOnlyList<(Duration Period, Action Tick)> Timers => _timers;

    public Tally Tally { get; } = new();

    /// <summary>The virtual time, which stands still unless the run is being timed.</summary>
    public Duration Now => clock.Now;

    /// <summary>Whether an idle thread may have work to do.</summary>
    public bool IsWanted { get; set; }

    public void Add(IWorker worker) => _workers.Add(worker);

    /// <summary>Has results say how busy a lock was.</summary>
    public T AddLock<T>(T resource)
        where T : Resource
    {
        _locks.Add(resource);
        return resource;
    }

    /// <summary>
    /// Calls <paramref name="tick"/> once a period of simulated time. Count mode has no clock, so there it is never
    /// called.
    /// </summary>
    public void Every(Duration period, Action tick) => _timers.Add((period, tick));

    public Watermark NewWatermark() => new(clock);

    /// <summary>
    /// A watermark that wakes idle threads when it is raised, for a client to ask for work at a point among its steps.
    /// </summary>
    public Watermark NewSignal() => new(clock, Wake);

    /// <summary>A watermark that calls back when it is raised, to tell when a step is reached.</summary>
    public Watermark NewProbe(Action reached) => new(clock, reached);

    public void Wake() => IsWanted = true;

    /// <summary>Runs jobs one at a time, with no clock, until none is left.</summary>
    public void Drain()
    {
        while (IsWanted)
        {
            IsWanted = false;
            foreach (IWorker worker in _workers)
            {
                do
                {
                    steps.Begin(Tally, null);
                } while (worker.Work());
            }
        }
    }
}
