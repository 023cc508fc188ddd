using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>The settings of hybrid compaction. The defaults are lazy leveling.</summary>
public sealed record HybridSettings
{
    [Setting(
        "Hybrid: the most runs in a level above the last. 1 is leveling; the default, the fanout, is tiering.",
        Min = 1,
        Max = 1000
    )]
    public int? RunsPerLevel { get; init; }

    [Setting("Hybrid: the most runs in the last level.", Min = 1, Max = 1000)]
    public int RunsInLastLevel { get; init; } = 1;
}
