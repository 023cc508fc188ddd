using IndexSim.Core;

namespace IndexSim.Host.Running;

/// <summary>
/// Holds writers back while the store asks for it. They queue in a stop. In a slowdown they spend the credit that the
/// store's rate earns, and when it is gone they all sleep for whole steps, as in RocksDB's WriteController.
/// </summary>
internal sealed class Admission(Machine machine)
{
    // RocksDB's DelayWrite sleeps for this long at a time.
    private readonly Duration _realStep = Duration.FromMicroseconds(1001) + machine.Steps.Cpu.WakeUp;

    private readonly Queue<(ClientThread Writer, Totals Before)> _waiting = new();
    private readonly Alarm _alarm = new(machine.Clock);
    private ClientThread? _admitted;
    private double _limit = double.PositiveInfinity;
    private double _stopShrinkage;
    private double _owedBytes;
    private Duration _followedUntil;
    private Duration _asleepUntil;
    private Totals _totals;

    public int Waiting => _waiting.Count;

    public bool IsStopped => _limit == 0;

    /// <summary>The time so far during which at least one write was held back.</summary>
    public Duration TimeHeld => _totals.Held + (Waiting > 0 ? machine.Clock.Now - _followedUntil : Duration.Zero);

    // A miniature's slowdowns are shorter, and so are its steps.
    private Duration Step => machine.Spec.Scale.Shrink(_realStep);

    private bool IsOpen =>
        double.IsPositiveInfinity(_limit) || (!IsStopped && _owedBytes <= 0 && _asleepUntil <= machine.Clock.Now);

    /// <summary>Returns whether a write may be applied now. If not, the writer is woken when it may.</summary>
    public bool Ask(ClientThread writer)
    {
        Follow();
        if (writer != _admitted && (Waiting > 0 || !IsOpen))
        {
            _waiting.Enqueue((writer, _totals));
            return false;
        }

        // A write's size is not known until it is applied, so each pays for its writer's last one.
        _owedBytes += double.IsFinite(_limit) ? writer.LastBytesPut : 0;
        _admitted = null;
        return true;
    }

    /// <summary>Lets the first waiting writer go on if it may, and returns whether one did.</summary>
    public bool Release()
    {
        Follow();
        if (!IsOpen)
        {
            Sleep();
            return false;
        }

        int queued = Waiting;
        (ClientThread writer, Totals before) = _waiting.Dequeue();
        _admitted = writer;
        writer.Resume(HoldSince(before, queued * writer.LastBytesPut));
        _admitted = null;
        return true;
    }

    private void Follow()
    {
        Duration elapsed = machine.Clock.Now - _followedUntil;
        _followedUntil = machine.Clock.Now;
        bool isSlowed = !IsStopped && double.IsFinite(_limit);
        double paid = isSlowed ? _limit * elapsed.Seconds : 0;
        if (Waiting > 0)
        {
            _totals = new Totals(
                _totals.Held + elapsed,
                _totals.RealStops + (IsStopped ? elapsed * _stopShrinkage : Duration.Zero),
                _totals.Slowed + (isSlowed ? elapsed : Duration.Zero),
                _totals.PaidBytes + paid
            );
        }

        double before = _limit;
        _limit = machine.Store.WriteRateLimit;
        _stopShrinkage = IsStopped ? machine.Store.StopShrinkage ?? machine.Spec.Scale.Factor : 1;
        _asleepUntil = _limit == before ? _asleepUntil : Duration.Zero;

        // Writers who have overslept have a step's worth of credit, and earn another while they spend it.
        _owedBytes = double.IsFinite(_limit) ? Math.Max(-2 * _limit * Step.Seconds, _owedBytes - paid) : 0;
    }

    private void Sleep()
    {
        if (IsStopped || _asleepUntil > machine.Clock.Now)
        {
            return;
        }

        double steps = Math.Floor(_owedBytes / _limit / Step.Seconds) + 1;
        _asleepUntil = machine.Clock.Now + (Step * steps);
        machine.Clock.Schedule(_asleepUntil, _alarm);
    }

    // A slowed writer waits until the rate has paid for all who are queued. A miniature's slowdown can end before
    // that, where the real one would have gone on. It sleeps for one real step at least.
    private Hold HoldSince(Totals before, double queuedBytes)
    {
        long scale = machine.Spec.Scale.Factor;

        Duration slowed = _totals.Slowed - before.Slowed;
        double paid = _totals.PaidBytes - before.PaidBytes;
        double cutShort = paid > 0 ? Math.Clamp(queuedBytes / paid, 1, scale) : 1;
        Duration slept = scale == 1 ? slowed : InRealSteps(slowed * cutShort);
        return new Hold(_totals.Held - before.Held - slowed, _totals.RealStops - before.RealStops, slowed, slept);
    }

    private Duration InRealSteps(Duration wait) =>
        wait == Duration.Zero ? wait : _realStep * Math.Max(1, Math.Round(wait / _realStep));

    /// <summary>What has added up while writers were waiting, with stops at their real lengths.</summary>
    private readonly record struct Totals(Duration Held, Duration RealStops, Duration Slowed, double PaidBytes);
}
