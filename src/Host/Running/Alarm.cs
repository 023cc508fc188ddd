using IndexSim.Core;

namespace IndexSim.Host.Running;

/// <summary>An event that only makes the clock stop at its time.</summary>
internal sealed class Alarm(Clock clock) : Actor(clock)
{
    public bool HasRung { get; set; }

    public override void Wake() => HasRung = true;
}
