using IndexSim.Core;

namespace IndexSim.Models.Shared.Logs;

/// <summary>The size of the log that an engine with checkpoints keeps for recovery.</summary>
internal static class RecoveryLog
{
    /// <summary>Assumed: a quarter of the data, within the range that people configure.</summary>
    public static long DefaultSize(DataSettings data) => (long)Math.Clamp(data.Bytes / 4, 64 * Size.MiB, 4 * Size.GiB);
}
