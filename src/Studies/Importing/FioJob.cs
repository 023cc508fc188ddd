using System.Globalization;

namespace IndexSim.Studies.Importing;

/// <summary>What a job measured in one direction. The latency is in seconds, from submission to completion.</summary>
internal readonly record struct FioSide(double Iops, double BytesPerSecond, double Latency, double Seconds);

/// <summary>One entry in fio's output: what was asked for, and what was measured.</summary>
/// <param name="Origin">Where the entry starts.</param>
/// <param name="Name">The job's name, which its copies share.</param>
/// <param name="Group">The group that it is reported in.</param>
/// <param name="Options">Its own options, and the global ones that it does not override.</param>
internal sealed record FioJob(Origin Origin, string Name, string Group, IReadOnlyDictionary<string, string> Options)
{
    public FioSide Read { get; init; }

    public FioSide Write { get; init; }

    public FioSide Trim { get; init; }

    /// <summary>With unified_rw_reporting, all directions are reported as one.</summary>
    public FioSide Mixed { get; init; }

    public double SyncLatency { get; init; }

    /// <summary>
    /// The depth that the job mostly ran at, which may be less than it asked for. Zero if fio does not say.
    /// </summary>
    public int Depth { get; init; }

    public double Error { get; init; }

    /// <summary>Why the entry cannot be taken for one kind of test, if it cannot.</summary>
    public string? Doubt { get; init; }

    public string Pattern => Option("rw") ?? Option("readwrite") ?? "read";

    public bool IsRead => Pattern is "read" or "randread";

    public double Iops => Side.Iops;

    public double BytesPerSecond => Side.BytesPerSecond;

    public double Latency => Side.Latency;

    /// <summary>How long the job ran. Zero if fio does not say.</summary>
    public double Seconds => Side.Seconds;

    /// <summary>With group_reporting, one entry stands for all of these.</summary>
    public int Copies => int.TryParse(Option("numjobs"), CultureInfo.InvariantCulture, out int copies) ? copies : 1;

    private FioSide Side => (IsRead ? Read : Write) is { Iops: > 0 } own ? own : Mixed;

    public string? Option(string name) => Options.GetValueOrDefault(name);

    public bool IsOn(params string[] names) => names.Any(name => Option(name) is not (null or "0" or "none"));

    public InputProblem? Failure()
    {
        if (Error != 0)
        {
            return new(Origin, "", $"The fio job \"{Name}\" failed with error {Error}. Run it again.");
        }

        // A job that never started has no error, only zeros.
        return Read.Iops + Write.Iops + Trim.Iops + Mixed.Iops == 0
            ? new(Origin, "", $"The fio job \"{Name}\" failed: it did no IO. See fio's own messages, and run it again.")
            : null;
    }
}
