using IndexSim.Core;

namespace IndexSim.Models.Lsm.Files;

/// <summary>
/// Which of an LSM tree's files lie on the cold device, as with RocksDB's db_paths or last_level_temperature. Flushed
/// files and blob files never do.
/// </summary>
public sealed record PlacementSettings
{
    [Setting(
        "If the device has a coldDevice, how many of the deepest levels in use go there. "
            + "Under tiering, these are the oldest runs.",
        Max = 1000
    )]
    public int ColdLevels { get; init; } = 1;
}
