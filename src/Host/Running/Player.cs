using System.Runtime.InteropServices;
using IndexSim.Core;

namespace IndexSim.Host.Running;

/// <summary>A simulated thread. It plays a list of steps out in virtual time, then asks for the next list.</summary>
internal abstract class Player : Actor
{
    private readonly ServerPool _cores;
    private readonly IoGroup _group;

    // A miniature has one for reads and one for writes.
    private readonly StreamPacer[]? _pacers;
    private int _next;
    private bool _cpuIsSpent;
    private IoKind? _lastStreamed;

    // Time that paced slices have run up, spent in one piece to save events.
    private Duration _owedCpu;
    private Duration _owedPause;

    protected Player(Machine machine)
        : base(machine.Clock)
    {
        Machine = machine;
        List = new StepList(machine.Clock);
        _cores = machine.Cores;
        _group = new IoGroup(machine.Clock, this);
        _pacers = machine.Spec.Scale == Scale.Full ? null : [new(machine.Clock, this), new(machine.Clock, this)];
    }

    protected Machine Machine { get; }

    protected StepList List { get; }

    public sealed override void Wake()
    {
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

    // Returns true at the end of the list, or false if the thread has to wait.
    private bool Play()
    {
        Span<Step> steps = CollectionsMarshal.AsSpan(List.Items);
        while (_next < steps.Length)
        {
            ref Step step = ref steps[_next];
            if (step.Kind == StepKind.StreamIo && _pacers is not null)
            {
                if (!_pacers[(int)step.Io].TryAdd(step, ref _owedPause))
                {
                    return false;
                }

                _owedCpu += step.Cpu;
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
                return false;
            }
        }

        return !SpendTime(Duration.Zero);
    }

    // Returns whether there was any time to spend, in which case the thread sleeps until it has passed.
    private bool SpendTime(Duration cpu)
    {
        cpu += _owedCpu;
        if (cpu + _owedPause == Duration.Zero)
        {
            return false;
        }

        Clock.Schedule(_cores.Serve(Clock.Now, cpu) + _owedPause, this);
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
                bool continues = step.Kind == StepKind.StreamIo && _lastStreamed == step.Io;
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
