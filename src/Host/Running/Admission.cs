using IndexSim.Core;

namespace IndexSim.Host.Running;

/// <summary>
/// Holds writers back while the store asks for it: parks them in a stop, and spaces them out in a slowdown.
/// </summary>
internal sealed class Admission(Machine machine)
{
    private readonly Queue<Actor> _stopped = new();
    private Duration _nextWrite;
    private Duration _heldSince;
    private Duration _heldBefore;
    private int _held;

    public int Stopped => _stopped.Count;

    /// <summary>The time so far during which at least one write was held back.</summary>
    public Duration TimeHeld => _held > 0 ? _heldBefore + machine.Clock.Now - _heldSince : _heldBefore;

    /// <summary>Returns whether a write may be applied now. If not, the writer is woken to ask again.</summary>
    public bool Ask(ClientThread writer)
    {
        double limit = machine.Store.WriteRateLimit;
        if (double.IsPositiveInfinity(limit))
        {
            Withdraw(writer);
            return true;
        }

        bool isSlowdown = limit > 0;
        if (isSlowdown && (writer.HasTurn || _nextWrite <= machine.Clock.Now))
        {
            if (!writer.HasTurn)
            {
                TakeTurn(writer, limit);
            }

            Withdraw(writer);
            return true;
        }

        SetHeld(writer, true);
        writer.HasTurn = isSlowdown;
        if (isSlowdown)
        {
            Duration turn = TakeTurn(writer, limit);
            machine.Clock.Schedule(turn, writer);
        }
        else
        {
            _stopped.Enqueue(writer);
        }

        return false;
    }

    /// <summary>The writer is no longer waiting.</summary>
    public void Withdraw(ClientThread writer)
    {
        SetHeld(writer, false);
        writer.HasTurn = false;
    }

    /// <summary>
    /// Wakes the next stopped writer if the stop is over, and returns whether it is. Waking all would be wasted if the
    /// first stops it again.
    /// </summary>
    public bool Release()
    {
        if (machine.Store.WriteRateLimit == 0)
        {
            return false;
        }

        machine.Clock.Schedule(machine.Clock.Now, _stopped.Dequeue());
        return true;
    }

    // A write's size is not known until it is applied, so each turn pays for the writer's previous one.
    private Duration TakeTurn(ClientThread writer, double limit)
    {
        Duration turn = Duration.Max(_nextWrite, machine.Clock.Now);
        _nextWrite = turn + Duration.FromSeconds(writer.LastBytesPut / limit);
        return turn;
    }

    private void SetHeld(ClientThread writer, bool isHeld)
    {
        if (writer.IsHeld != isHeld)
        {
            _heldBefore = TimeHeld;
            _heldSince = machine.Clock.Now;
            _held += isHeld ? 1 : -1;
            writer.IsHeld = isHeld;
        }
    }
}
