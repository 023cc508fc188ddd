using IndexSim.Core;

namespace IndexSim.Studies.Importing;

/// <summary>A device key and its value in seconds, IOPS or bytes a second; or else no key, and the reason.</summary>
internal sealed record FioFigure(string? Key, double Value, string Reason = "")
{
    public static FioFigure None(string reason) => new(null, 0, reason);
}

/// <summary>Jobs that ran together, and the datasheet figure that they measure, if any.</summary>
internal sealed class FioTest(FioJob[] jobs)
{
    // A shallower queue is assumed not to saturate a flash drive.
    private const int DeepQueue = 16;

    private const string RateLimited = "its rate was limited";

    public string Title =>
        $"{First.Origin}: job \"{First.Name}\"" + (jobs.Length > 1 ? $" and {jobs.Length - 1} beside it" : "");

    private FioJob First => jobs[0];

    private double Iops => jobs.Sum(job => job.Iops);

    private double BytesPerSecond => jobs.Sum(job => job.BytesPerSecond);

    private double BlockSize => BytesPerSecond / Iops;

    // An entry that is alone under its name stands for all its copies.
    private double StatedDepth =>
        jobs.GroupBy(job => job.Name)
            .Sum(same =>
                same.Count() == 1 ? (double)same.First().Depth * same.First().Copies : same.Sum(job => job.Depth)
            );

    // By Little's law, this is how many requests were in flight. It shows jobs that were merged into one entry.
    private double InFlight => jobs.Sum(job => job.Iops * job.Latency);

    private double Depth => InFlight > 1.5 * StatedDepth ? Math.Round(InFlight) : StatedDepth;

    private bool IsRateLimited => IsOn("rate", "rate_iops", "thinktime", "latency_target");

    public FioFigure Figure()
    {
        if (Mismatch() is { } reason)
        {
            return FioFigure.None(reason);
        }

        if (!First.IsRead && IsOn("fsync", "fdatasync"))
        {
            return FlushFigure();
        }

        if (jobs.Any(job => !job.IsOn("direct") && job.Option("buffered") != "0"))
        {
            return FioFigure.None("without direct=1 it measures the OS cache");
        }

        if (!First.IsRead && IsOn("sync"))
        {
            return FioFigure.None("its writes are synchronous");
        }

        return First.Pattern.StartsWith("rand", StringComparison.Ordinal) ? RandomFigure() : SequentialFigure();
    }

    // The block size is a quotient of two rounded figures, so each test of it below has a margin.
    private FioFigure FlushFigure()
    {
        bool syncsEachWrite = First.Option("fsync") == "1" || First.Option("fdatasync") == "1";
        bool isSmall = BlockSize < 17 * Size.KiB;
        return syncsEachWrite && Depth == 1 && isSmall && First.SyncLatency > 0
            ? new FioFigure("flushLatency", First.SyncLatency)
            : FioFigure.None("it syncs, but does not time a sync after each small write at depth 1");
    }

    private FioFigure RandomFigure()
    {
        if (Math.Abs((BlockSize / (4 * Size.KiB)) - 1) > 0.05)
        {
            return FioFigure.None("its random IO is not of 4 KiB");
        }

        if (Depth == 1 && First.Latency == 0)
        {
            return FioFigure.None("it reports no latency");
        }

        if (Depth == 1)
        {
            return new FioFigure(First.IsRead ? "readLatency" : "writeLatency", First.Latency);
        }

        if (IsRateLimited)
        {
            return FioFigure.None(RateLimited);
        }

        return Depth >= DeepQueue
            ? new FioFigure(First.IsRead ? "randomReadIops" : "randomWriteIops", Iops)
            : FioFigure.None($"it ran at depth {Depth}, which is neither 1 nor {DeepQueue} or more");
    }

    private FioFigure SequentialFigure()
    {
        if (IsRateLimited)
        {
            return FioFigure.None(RateLimited);
        }

        bool saturates = BlockSize > 61 * Size.KiB && BlockSize * Depth > 0.95 * Size.MiB;
        return saturates
            ? new FioFigure(First.IsRead ? "sequentialRead" : "sequentialWrite", BytesPerSecond)
            : FioFigure.None("a sequential test needs blocks of 64 KiB or more, and 1 MiB in flight");
    }

    private bool IsOn(params string[] options) => jobs.Any(job => job.IsOn(options));

    private string? Mismatch()
    {
        if (jobs.Select(job => job.Doubt).OfType<string>().FirstOrDefault() is { } doubt)
        {
            return doubt;
        }

        // Rates add up only over the same stretch of time.
        bool isStaggered = jobs.Any(job => job.Option("startdelay") != First.Option("startdelay"));
        if (isStaggered || jobs.Min(job => job.Seconds) < 0.75 * jobs.Max(job => job.Seconds))
        {
            return "the jobs ran together for only part of their time; give them one runtime, or use stonewall";
        }

        if (jobs.Any(job => job.Pattern != First.Pattern || job.Option("bs") != First.Option("bs")))
        {
            return "different jobs ran at the same time; separate them with stonewall";
        }

        if (First.Pattern is not ("read" or "write" or "randread" or "randwrite") || Iops == 0)
        {
            return $"rw={First.Pattern} is not plain reads or plain writes";
        }

        if (jobs.Any(job => job.Read.Iops > 0 && job.Write.Iops > 0))
        {
            return "group_reporting merged jobs that read with jobs that write; separate them with stonewall";
        }

        if (IsOn("bssplit", "bsrange"))
        {
            return "its block sizes vary";
        }

        bool isUniform =
            First.Option("percentage_random") is null or "100"
            && First.Option("random_distribution") is null or "random";
        if (!isUniform)
        {
            return "its offsets are not uniformly random";
        }

        return First.Option("ioengine") == "null" ? "the null engine uses no drive" : null;
    }
}
