using IndexSim.Core;

namespace IndexSim.Studies;

/// <summary>Jobs that ran together, and the datasheet figure that they measure, if any.</summary>
internal sealed class FioTest(FioJob[] jobs)
{
    private const int DeepQueue = 16;

    public string Title =>
        $"{First.Origin}: job \"{First.Name}\"{(jobs.Length > 1 ? $" and {jobs.Length - 1} beside it" : "")}";

    private FioJob First => jobs[0];

    private double Iops => jobs.Sum(job => job.Iops);

    private double BytesPerSecond => jobs.Sum(job => job.BytesPerSecond);

    private double BlockSize => BytesPerSecond / Iops;

    private double Depth => jobs.Length == 1 ? (double)First.Depth * First.Copies : jobs.Sum(job => job.Depth);

    /// <summary>
    /// A device key and its value in seconds, IOPS or bytes a second; or else no key, and the reason.
    /// </summary>
    public (string? Key, double Value, string Reason) Figure()
    {
        if (Mismatch() is { } reason)
        {
            return (null, 0, reason);
        }

        if (!First.IsRead && IsOn("fsync", "fdatasync"))
        {
            bool isEachWrite = First.Option("fsync") == "1" || First.Option("fdatasync") == "1";
            return isEachWrite && Depth == 1 && BlockSize < 17 * Size.KiB && First.SyncLatency > 0
                ? ("flushLatency", First.SyncLatency, "")
                : (null, 0, "it syncs, but does not time a sync after each small write at depth 1");
        }

        bool isRandom = First.Pattern.StartsWith("rand", StringComparison.Ordinal);
        return jobs.Any(job => !job.IsOn("direct") && job.Option("buffered") != "0")
                ? (null, 0, "without direct=1 it measures the OS cache")
            : !First.IsRead && IsOn("sync") ? (null, 0, "its writes are synchronous")
            : isRandom && Math.Abs((BlockSize / (4 * Size.KiB)) - 1) > 0.02 ? (null, 0, "its random IO is not of 4 KiB")
            : isRandom && Depth == 1 ? (First.IsRead ? "readLatency" : "writeLatency", First.Latency, "")
            : IsOn("rate", "rate_iops", "thinktime", "latency_target") ? (null, 0, "its rate was limited")
            : isRandom && Depth >= DeepQueue ? (First.IsRead ? "randomReadIops" : "randomWriteIops", Iops, "")
            : isRandom ? (null, 0, $"it ran at depth {Depth}, which is neither 1 nor {DeepQueue} or more")
            : BlockSize > 63 * Size.KiB && BlockSize * Depth > 0.98 * Size.MiB
                ? (First.IsRead ? "sequentialRead" : "sequentialWrite", BytesPerSecond, "")
            : (null, 0, "a sequential test needs blocks of 64 KiB or more, and 1 MiB in flight");
    }

    private bool IsOn(params string[] options) => jobs.Any(job => job.IsOn(options));

    private string? Mismatch() =>
        jobs.Any(job => job.Pattern != First.Pattern || job.Option("bs") != First.Option("bs"))
            ? "different jobs ran at the same time; separate them with stonewall"
        : First.Pattern is not ("read" or "write" or "randread" or "randwrite") || Iops == 0
            ? $"rw={First.Pattern} is not plain reads or plain writes"
        : IsOn("bssplit", "bsrange") ? "its block sizes vary"
        : First.Option("percentage_random") is not (null or "100")
        || First.Option("random_distribution") is not (null or "random")
            ? "its offsets are not uniformly random"
        : First.Option("ioengine") == "null" ? "the null engine uses no drive"
        : null;
}
