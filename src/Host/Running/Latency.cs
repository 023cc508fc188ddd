using IndexSim.Core;

namespace IndexSim.Host.Running;

/// <summary>How long a write was held back in the simulation, and how long a real one would be.</summary>
internal readonly record struct Hold(Duration Stopped, Duration ReallyStopped, Duration Slowed, Duration ReallySlowed)
{
    public Duration Simulated => Stopped + Slowed;

    public Duration Real => ReallyStopped + ReallySlowed;
}

/// <summary>
/// An operation's latency at full size. A wait that the simulation has cut into many short ones is really one long
/// one, so the operation stands for a share of a real one that waited, and otherwise for real ones that did not.
/// </summary>
/// <param name="Usual">The latency of those that did not wait.</param>
/// <param name="Wait">What the others take longer.</param>
/// <param name="Share">The share that waits.</param>
internal readonly record struct Latency(Duration Usual, Duration Wait = default, double Share = 0)
{
    public Duration Mean => Usual + (Wait * Share);

    /// <summary>A waiting client starts nothing, so longer waits are fewer, and add up to the same time.</summary>
    /// <param name="simulated">The time since it started.</param>
    /// <param name="hold">How it was held back.</param>
    /// <param name="unheld">
    /// The latency of an operation like it that was not held back. Its own has the rush at the end of a stop in it.
    /// </param>
    public static Latency InClosedLoop(Duration simulated, Hold hold, Duration? unheld)
    {
        if (hold.Real <= hold.Simulated)
        {
            return new(simulated);
        }

        Duration own = simulated - hold.Simulated;
        Duration usual = unheld ?? own;
        double share = hold.Simulated / hold.Real;
        return new(usual, own - usual + hold.Real, share);
    }

    /// <summary>
    /// Arrivals go on during a stall, so a longer stall is met by the same share of them, and each waits longer.
    /// </summary>
    /// <param name="simulated">The time since it arrived.</param>
    /// <param name="hold">How it was held back itself.</param>
    /// <param name="backlog">How long it queued behind the arrivals that a stall had left.</param>
    /// <param name="scale">The miniature's scale.</param>
    public static Latency InOpenLoop(Duration simulated, Hold hold, Duration backlog, Scale scale) =>
        new(simulated + hold.ReallyStopped - hold.Stopped + (backlog * (scale.Factor - 1)));
}
