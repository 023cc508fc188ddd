using IndexSim.Core;

namespace IndexSim.Host.Running;

/// <summary>
/// Runs operations one after another: waits for an arrival, then for admission if it writes, then plays it out.
/// </summary>
internal sealed class ClientThread(Machine machine, TimedRunner runner, int number) : Player(machine)
{
    private State _state;
    private Operation _operation;
    private Duration _arrival;
    private Duration _backlog;
    private Hold _hold;
    private (int Kind, Duration Time) _lastUnheldWrite = (-1, Duration.Zero);
    private bool _hasSlept;

    private enum State
    {
        Free,
        Arrived,
        Playing,
    }

    public double LastBytesPut { get; private set; }

    /// <summary>Its operation, if one has arrived and is not yet done.</summary>
    public Unfinished? Unfinished =>
        _state != State.Free && _arrival < Clock.Now ? new(_operation.Kind, Clock.Now - _arrival, 1) : null;

    protected override bool SleepsInQueues => runner.ActiveClients > Machine.Cores.Servers;

    private bool TakesArrivals => number < runner.OpenLoopClients;

    /// <summary>Goes on with a write that was held back.</summary>
    public void Resume(Hold hold)
    {
        _hold = hold;
        runner.IsBacklogFromStall |= hold.Real > hold.Simulated;
        Wake();
    }

    // A server's client has been waiting for the answer all that time, so it has to be woken too, once.
    protected override Duration WakeFromDeepSleep()
    {
        CpuCosts cpu = Machine.Steps.Cpu;
        bool wakesClient = !_hasSlept && cpu.RoundTrip > Duration.Zero;
        _hasSlept = true;
        return wakesClient ? cpu.WakeUp * 2 : cpu.WakeUp;
    }

    protected override bool Refill()
    {
        if (_state == State.Playing)
        {
            // Counted from the arrival, so that time spent queueing behind a stall is not lost.
            runner.Complete(_operation, AtFullSize(Clock.Now - _arrival));
            _state = State.Free;
        }

        if (runner.Phase is not { } phase)
        {
            Stop();
            return false;
        }

        if (_state == State.Free)
        {
            if (!runner.TryStart())
            {
                Stop();
                return false;
            }

            _operation = phase.Workload.Choose(number);
            _arrival = TakesArrivals ? runner.TakeArrival(phase) : Clock.Now;
            _backlog = runner.IsBacklogFromStall ? Clock.Now - _arrival : Duration.Zero;
            _hold = default;
            _hasSlept = false;
            _state = State.Arrived;
            if (_arrival > Clock.Now)
            {
                Clock.Schedule(_arrival, this);
                return false;
            }
        }

        if (_operation.Writes && !runner.Admission.Ask(this))
        {
            return false;
        }

        Apply(phase);
        _state = State.Playing;
        return true;
    }

    private Latency AtFullSize(Duration simulated)
    {
        if (TakesArrivals)
        {
            return Latency.InOpenLoop(simulated, _hold, _backlog, Machine.Spec.Scale);
        }

        if (_hold == default)
        {
            _lastUnheldWrite = _operation.Writes ? (_operation.Kind, simulated) : _lastUnheldWrite;
            return new Latency(simulated);
        }

        Duration? unheld = _lastUnheldWrite.Kind == _operation.Kind ? _lastUnheldWrite.Time : null;
        return Latency.InClosedLoop(simulated, _hold, unheld);
    }

    private void Apply(PhaseState phase)
    {
        Tally tally = phase.Tallies[_operation.Kind];
        double before = tally[Counter.BytesPut];
        Machine.Apply(phase, _operation, number, List);
        if (_operation.Writes)
        {
            LastBytesPut = tally[Counter.BytesPut] - before;
        }
    }

    private void Stop()
    {
        runner.ClientStopped();
        _state = State.Free;
    }
}
