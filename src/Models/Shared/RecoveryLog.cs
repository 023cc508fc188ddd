using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>The size of the log that an engine with checkpoints keeps for recovery.</summary>
internal static class RecoveryLog
{
    public static long DefaultSize(DataSettings data) => (long)Math.Clamp(data.Bytes / 4, 64 * Size.MiB, 4 * Size.GiB);

    /// <summary>A miniature's log has to keep a file's worth of pages, and many records.</summary>
    public static long MaxScale(long logSize, DataSettings data) =>
        logSize / Math.Max(Scale.PagesPerFile * Size.Page, 64L * (data.KeySize + data.ValueSize));
}
