using IndexSim.Core;

namespace IndexSim.Devices;

/// <summary>
/// One of a volume's limits, on requests or on bytes. It earns credits at its provisioned rate, and runs at its burst
/// rate for as long as it has any saved up.
/// </summary>
internal sealed class VolumeLimit(string name, double rate, Burst burst) : Resource(name)
{
    private double _credits = burst.Credits * burst.Balance;
    private Duration _freeAt;

    /// <summary>Queues a request that costs this much, and returns when it may start.</summary>
    public Duration Admit(Duration now, double amount)
    {
        Duration start = Duration.Max(now, _freeAt);
        _credits = Math.Min(burst.Credits, _credits + (rate * (start - _freeAt).Seconds));

        // While the request is served, it earns a part of its own cost.
        double seconds = Math.Max(amount / Math.Max(rate, burst.Rate), (amount - _credits) / rate);
        _credits = Math.Max(0, _credits + (rate * seconds) - amount);
        Duration length = Duration.FromSeconds(seconds);
        _freeAt = start + length;
        Busy += length;
        return start;
    }
}

/// <param name="Rate">The rate while there are credits.</param>
/// <param name="Credits">The most that can be saved up, in the miniature.</param>
/// <param name="Balance">The share of them that is there at the start.</param>
internal readonly record struct Burst(double Rate, double Credits, double Balance);
