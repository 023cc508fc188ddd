using IndexSim.Core;
using IndexSim.Core.Settings;

namespace IndexSim.Devices;

/// <summary>How a volume may exceed what is provisioned, on credits that it saves up while it does less.</summary>
public sealed record BurstSettings : IConditionalSettings
{
    [Setting("Requests a second while it has credits for them.", Min = 1, Max = 1e8, Kind = FigureKind.Rate)]
    public double? BurstIops { get; init; }

    [Setting("Bandwidth while it has credits for it.", Unit.BytesPerSecond, Min = Size.MB, Max = 1e12)]
    public double? BurstThroughput { get; init; }

    [Setting(
        "Its credits, when full, pay for this long at the burst rate, apart from what it earns meanwhile. "
            + "The default is that of AWS's gp2: 5.4 million requests at 3,000 a second.",
        Min = 0.001
    )]
    public Duration BurstTime { get; init; } = Duration.FromSeconds(1800);

    [Setting(
        "How full its credits are at the start. The default of none gives what it can keep up for good.",
        Unit.Share
    )]
    public double BurstBalance { get; init; }

    internal IEnumerable<string> Notes()
    {
        if (BurstBalance > 0 && (BurstIops ?? BurstThroughput) is not null)
        {
            yield return "The volume starts with burst credits. Figures from before they run out cannot be kept up.";
        }
    }

    /// <summary>A miniature lives 1 / scale as long, and so do its credits.</summary>
    internal Burst At(double? rate, Scale scale) =>
        rate is { } burst ? new Burst(burst, burst * scale.Shrink(BurstTime).Seconds, BurstBalance) : default;

    IEnumerable<UnusedSettings> IConditionalSettings.Unused()
    {
        if (BurstIops is null && BurstThroughput is null)
        {
            yield return new("neither burstIops nor burstThroughput is given", nameof(BurstTime), nameof(BurstBalance));
        }
    }

    IEnumerable<string> IConditionalSettings.Timed() =>
        [nameof(BurstIops), nameof(BurstThroughput), nameof(BurstTime), nameof(BurstBalance)];
}
