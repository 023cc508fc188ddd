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

    private enum State
    {
        Free,
        Arrived,
        Playing,
    }

    public bool IsHeld { get; set; }

    /// <summary>Whether it has waited for a turn in a slowdown.</summary>
    public bool HasTurn { get; set; }

    public double LastBytesPut { get; private set; }

    /// <summary>Its operation, if one has arrived and is not yet done.</summary>
    public Unfinished? Unfinished =>
        _state != State.Free && _arrival < Clock.Now ? new(_operation.Kind, Clock.Now - _arrival, 1) : null;

    protected override bool Refill()
    {
        if (_state == State.Playing)
        {
            // Counted from the arrival, so that time spent queueing behind a stall is not lost.
            runner.Complete(_operation, Clock.Now - _arrival);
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
            _arrival = number < phase.Spec.Workload.Clients ? runner.TakeArrival(phase) : Clock.Now;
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
        runner.Admission.Withdraw(this);
        runner.ClientStopped();
        _state = State.Free;
    }
}
