using IndexSim.Core;

namespace IndexSim.Models.Pages;

/// <summary>When a page leaves the old part of InnoDB's pool.</summary>
public sealed record PoolOrderSettings
{
    [Setting("Under the midpoint policy, a use makes a page young only if it has been cached for longer than this.")]
    public Duration OldPageTime { get; init; }

    [Setting("How much of oldPageTime passes with each operation in count mode and in a warm-up. Assumed.", Min = 1e-9)]
    public Duration UntimedOperation { get; init; } = Duration.FromMicroseconds(200);
}
