using IndexSim.Core;

namespace IndexSim.Host.Running;

/// <summary>Timed mode: clients and background threads contend for cores and the device on the virtual clock.</summary>
internal sealed class TimedRunner : IRunner
{
    private readonly Machine _machine;
    private readonly WorkerThread[] _workers;
    private readonly List<ClientThread> _clients = [];
    private readonly Alarm _alarm;
    private readonly RunLimits _limits;
    private Duration _endOfPhase;
    private Duration _nextArrival;
    private long _completed;
    private long _unstarted;

    public TimedRunner(Machine machine)
    {
        _machine = machine;
        Admission = new Admission(machine);
        _limits = new RunLimits(machine);
        _alarm = new Alarm(machine.Clock);
        var workersByPool = machine.Background.Workers.GroupBy(worker => worker.Pool);
        Pools = [.. workersByPool.Select(pool => new Resource(pool.Key, pool.Count()))];
        _workers = [.. machine.Background.Workers.Select(ThreadFor)];
        foreach ((Duration period, Action tick) in machine.Background.Timers)
        {
            machine.Clock.Schedule(period, new Ticker(machine.Clock, period, tick));
        }
    }

    public Admission Admission { get; }

    public int ActiveClients { get; private set; }

    /// <summary>How many clients, from the first, take arrivals. The others start operations as they please.</summary>
    public int OpenLoopClients { get; private set; }

    /// <summary>The pools of background threads.</summary>
    public IReadOnlyList<Resource> Pools { get; }

    /// <summary>The phase whose clients are running, if any.</summary>
    public PhaseState? Phase { get; private set; }

    /// <summary>Whether arrivals have been queueing ever since a write was held back.</summary>
    public bool IsBacklogFromStall { get; set; }

    /// <summary>How long the oldest arrival that no client has taken has been waiting.</summary>
    public Duration Lag =>
        Phase?.Spec.Workload.Rate is null
            ? Duration.Zero
            : Duration.Max(_machine.Clock.Now - _nextArrival, Duration.Zero);

    /// <summary>The operations that clients have in hand, and the arrivals that are waiting for a client.</summary>
    public List<Unfinished> UnfinishedOperations(PhaseState phase) =>
        [.. _clients.Select(client => client.Unfinished).OfType<Unfinished>(), .. QueuedArrivals(phase)];

    /// <summary>Stops the case now if the arrivals of so many operations would take too long.</summary>
    public void RequireTimeFor(PhaseState phase, long operations)
    {
        double seconds = phase.Spec.Workload.Rate is { } rate ? operations / rate : 0;
        _limits.RequireTimeFor(seconds, _completed + operations);
    }

    /// <summary>Starts a part of a stated length, in which about so many operations are expected.</summary>
    public void BeginTimed(PhaseState phase, long operations, Duration length)
    {
        _limits.RequireTimeFor(length.Seconds, _completed + operations);
        _limits.WatchPace(phase, _completed);
        _endOfPhase = _machine.Clock.Now + length;
    }

    public void Run(PhaseState phase, long operations)
    {
        RequireTimeFor(phase, operations);
        StartClients(phase);
        long end = _completed + operations;
        while (_completed < end)
        {
            Advance();
        }
    }

    public void RunUntil(PhaseState phase, Duration time)
    {
        StartClients(phase);
        _alarm.HasRung = false;
        _machine.Clock.Schedule(time, _alarm);
        while (!_alarm.HasRung)
        {
            Advance();
            if (_completed >= _limits.NextCheck)
            {
                _limits.CheckPace(phase, _completed, _endOfPhase);
            }
        }
    }

    /// <summary>Lets the operations in flight complete, and starts no more.</summary>
    public void StopClients()
    {
        Phase = null;
        OpenLoopClients = 0;
        while (ActiveClients > 0)
        {
            Advance();
        }
    }

    /// <summary>Runs until background work has caught up, after which count mode can take over.</summary>
    public void FinishJobs()
    {
        while (IsWorking())
        {
            Advance();
        }
    }

    /// <summary>
    /// The arrival time of a free client's next operation. Arrivals are drawn only as clients take them, in order,
    /// which is a queue of any length that takes no memory.
    /// </summary>
    public Duration TakeArrival(PhaseState phase)
    {
        Duration arrival = _nextArrival;
        IsBacklogFromStall &= arrival < _machine.Clock.Now;
        _nextArrival += Duration.FromSeconds(phase.Arrivals.NextExponential(1 / phase.Spec.Workload.Rate!.Value));
        return arrival;
    }

    /// <summary>Returns false once a phase that ends exactly has started all of its operations.</summary>
    public bool TryStart() => _unstarted-- > 0;

    public void Complete(Operation operation, Latency latency)
    {
        _completed++;
        Phase?.Recorder?.Complete(operation.Kind, latency);
    }

    public void ClientStopped() => ActiveClients--;

    // Arrivals are not drawn until a client takes them, so those in the queue are taken to be as many as expected, of
    // the kinds seen so far, and evenly spread over its length.
    private IEnumerable<Unfinished> QueuedArrivals(PhaseState phase)
    {
        const int MostGroups = 100;
        double queued = Math.Min(Lag.Seconds * (phase.Spec.Workload.Rate ?? 0), Math.Max(0, _unstarted));
        double started = phase.Foreground()[Counter.Operations];
        for (int kind = 0; kind < phase.Tallies.Length; kind++)
        {
            double share = started > 0 ? phase.Tallies[kind][Counter.Operations] / started : 1.0 / phase.Tallies.Length;
            long count = (long)(queued * share);
            long groups = Math.Min(count, MostGroups);
            for (int group = 1; group <= groups; group++)
            {
                yield return new Unfinished(kind, Lag * ((double)group / groups), count / groups);
            }
        }
    }

    private WorkerThread ThreadFor(IWorker worker) =>
        new(_machine, worker, Pools.First(pool => pool.Name == worker.Pool));

    private void StartClients(PhaseState phase)
    {
        if (Phase == phase)
        {
            return;
        }

        Phase = phase;
        OpenLoopClients = phase.Spec.Workload.Rate is null ? 0 : phase.Spec.Workload.Clients;
        _machine.Device.StartClock();
        _machine.LogDevice?.StartClock();
        _machine.ColdDevice?.StartClock();
        _nextArrival = _machine.Clock.Now;
        _unstarted = MostOperations(phase);
        ActiveClients = phase.Spec.Workload.Clients + phase.Workload.DedicatedClients;
        for (int number = 0; number < ActiveClients; number++)
        {
            if (_clients.Count == number)
            {
                _clients.Add(new ClientThread(_machine, this, number));
            }

            _machine.Clock.Schedule(_machine.Clock.Now, _clients[number]);
        }
    }

    private long MostOperations(PhaseState phase)
    {
        if (
            phase.Workload.EndsExactly
            && phase.Spec is { Warmup: { } warmup, Operations: { } operations, Duration: null }
        )
        {
            Scale scale = _machine.Spec.Scale;
            return scale.Shrink(warmup) + scale.Shrink(operations);
        }

        return long.MaxValue;
    }

    private void Advance()
    {
        _machine.Cancellation.ThrowIfCancellationRequested();
        _machine.Clock.Advance();
        do
        {
            PollWorkers();
        } while (Admission.Waiting > 0 && Admission.Release());

        RequireProgress();
    }

    private void PollWorkers()
    {
        while (_machine.Background.IsWanted)
        {
            _machine.Background.IsWanted = false;
            foreach (WorkerThread worker in _workers)
            {
                worker.Poll();
            }
        }
    }

    private void RequireProgress()
    {
        if (Admission.Waiting > 0 && Admission.IsStopped && Admission.Waiting == ActiveClients && !IsWorking())
        {
            throw new CaseStoppedException(
                Status.Overloaded,
                "The engine stopped all writes, and has no background work that would let them go on."
            );
        }
    }

    private bool IsWorking() => Array.Exists(_workers, static worker => !worker.IsIdle);

    private sealed class Ticker(Clock clock, Duration period, Action tick) : Actor(clock)
    {
        public override void Wake()
        {
            Clock.Schedule(Clock.Now + period, this);
            tick();
        }
    }
}
