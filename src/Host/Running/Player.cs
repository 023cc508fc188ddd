using System.Runtime.InteropServices;
using IndexSim.Core;
using IndexSim.Core.Time;

namespace IndexSim.Host.Running;

/// <summary>A simulated thread. It plays a list of steps out in virtual time, then asks for the next list.</summary>
internal abstract class Player : Actor
{
    // Assumed: a core that is idle for longer enters a deep sleep. Linux's governor picks one at about this time.
    private static readonly Duration DeepSleep = Duration.FromMicroseconds(200);

    private readonly ServerPool _cores;
    private readonly IoGroup _group;

    // Only a miniature has one.
    private readonly StreamPacer? _pacer;
    private int _next;
    private bool _cpuIsSpent;
    private IoKind? _lastStreamed;

    // Time that paced slices have run up, spent in one piece to save events.
    private Duration _owedCpu;
    private Duration _owedPause;
    private Duration _notBefore;

    // When it began to wait for a device or another thread, if it is waiting.
    private Duration? _asleepSince;

    protected Player(Machine machine)
        : base(machine.Clock)
    {
        Machine = machine;
        List = new StepList(machine.Clock);
        _cores = machine.Cores;
        _group = new IoGroup(machine.Clock, this);
        _pacer = machine.Spec.Scale == Scale.Full ? null : new StreamPacer(machine.Clock, this);
    }

    protected Machine Machine { get; }

    protected StepList List { get; }

    /// <summary>Whether it sleeps, and does not spin, while it queues for a serial section.</summary>
    protected virtual bool SleepsInQueues => false;

    public sealed override void Wake()
    {
        if (Clock.Now - _asleepSince > DeepSleep)
        {
            _owedPause += WakeFromDeepSleep();
        }

        _asleepSince = null;
        while (Play())
        {
            List.Items.Clear();
            _next = 0;
            if (!Refill())
            {
                return;
            }
        }
    }

    /// <summary>Called when every step has been played. Returns false to sleep until woken.</summary>
    protected abstract bool Refill();

    /// <summary>Returns how late it starts again after a long wait.</summary>
    protected virtual Duration WakeFromDeepSleep() => Duration.Zero;

    // Returns true at the end of the list, or false if the thread has to wait.
    private bool Play()
    {
        Span<Step> steps = CollectionsMarshal.AsSpan(List.Items);
        while (_next < steps.Length)
        {
            ref Step step = ref steps[_next];
            if (step.Kind == StepKind.StreamIo && _pacer is not null)
            {
                if (!_pacer.TryAdd(step, ref _owedPause))
                {
                    return false;
                }

                _owedCpu += step.Cpu;
                _next++;
                continue;
            }

            if (step.Kind is StepKind.Pause or StepKind.NotBefore or StepKind.Serial or StepKind.SerialOrSleep)
            {
                Owe(step);
                _next++;
                continue;
            }

            if (!_cpuIsSpent && SpendTime(step.Cpu))
            {
                _cpuIsSpent = true;
                return false;
            }

            _cpuIsSpent = false;
            _next++;
            if (!Perform(step))
            {
                _asleepSince = Clock.Now;
                return false;
            }
        }

        return !SpendTime(Duration.Zero);
    }

    // These waits are known in advance, so they need no event of their own.
    private void Owe(in Step step)
    {
        var time = new Duration(step.Position);
        if (step.Kind == StepKind.Pause)
        {
            _owedPause += time;
            return;
        }

        Duration end = step.Target is SerialSection section ? Pass(section, step) : time;
        _notBefore = Duration.Max(_notBefore, end);
    }

    private Duration Pass(SerialSection section, in Step step)
    {
        bool sleeps = step.Kind == StepKind.SerialOrSleep && SleepsInQueues && section.IsTaken(Clock.Now);
        Duration handOver = sleeps ? section.HandOver : Duration.Zero;
        _owedCpu += handOver;
        Machine.Background.Tally[Counter.CpuNanoseconds] += handOver.Nanoseconds;
        return section.Enter(Clock.Now, new Duration(step.Position) + handOver, new Duration(step.Length));
    }

    // Returns whether there was any time to spend, in which case the thread sleeps until it has passed.
    private bool SpendTime(Duration cpu)
    {
        cpu += _owedCpu;
        if (cpu + _owedPause == Duration.Zero && _notBefore <= Clock.Now)
        {
            return false;
        }

        Duration computed = cpu == Duration.Zero ? Clock.Now : _cores.Serve(Clock.Now, cpu);
        Clock.Schedule(Duration.Max(computed, _notBefore) + _owedPause, this);
        _owedCpu = Duration.Zero;
        _owedPause = Duration.Zero;
        return true;
    }

    // Returns whether the thread can go straight on.
    private bool Perform(in Step step)
    {
        switch (step.Kind)
        {
            case StepKind.Io or StepKind.StreamIo:
                bool continues =
                    step.Kind == StepKind.StreamIo && _lastStreamed == step.Io && step.RequestsTogether == 1;
                _lastStreamed = step.Kind == StepKind.StreamIo ? step.Io : null;
                ((Device)step.Target!).Submit(new IoRequest(step.Io, step.Position, step.Length, this, continues));
                return false;
            case StepKind.StartIo:
                _group.InFlight++;
                ((Device)step.Target!).Submit(new IoRequest(step.Io, step.Position, step.Length, _group));
                return true;
            case StepKind.Join:
                _group.IsAwaited = _group.InFlight > 0;
                return !_group.IsAwaited;
            case StepKind.Wait when step.Target is Watermark watermark && watermark.Position < step.Position:
                watermark.WakeAt(step.Position, this);
                return false;
            case StepKind.Raise:
                ((Watermark)step.Target!).Raise(step.Position);
                return true;
            default:
                return true;
        }
    }

    private sealed class IoGroup(Clock clock, Player owner) : Actor(clock)
    {
        public int InFlight { get; set; }

        public bool IsAwaited { get; set; }

        public override void Wake()
        {
            InFlight--;
            if (InFlight == 0 && IsAwaited)
            {
                IsAwaited = false;
                owner.Wake();
            }
        }
    }
}
