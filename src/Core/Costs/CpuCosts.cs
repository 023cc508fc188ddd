namespace IndexSim.Core;

/// <summary>
/// What each kind of work costs an engine on the reference processor, one core of an AMD EPYC with Zen 5 cores. The
/// defaults are assumed, for an engine that is a library. A preset brings measured ones.
/// </summary>
public sealed record CpuCosts
{
    public static CpuCosts Free { get; } =
        new()
        {
            Operation = default,
            Comparison = default,
            Row = default,
            IoCall = default,
            IoKibibyte = default,
        };

    [Setting(
        "CPU time for a statement or a call, whatever it then does. Assumed.",
        Key = "statementCpu",
        Min = 1e-8,
        Max = 10
    )]
    public Duration Operation { get; init; } = Duration.FromMicroseconds(2);

    [Setting("CPU time to look one key up, beside its comparisons.", Key = "lookupCpu", Max = 1)]
    public Duration Lookup { get; init; }

    [Setting("CPU time to plan and start the scan of a range, beside its comparisons.", Key = "rangeCpu", Max = 1)]
    public Duration Range { get; init; }

    [Setting(
        "CPU time for one step of a search: a key comparison or filter probe, with its cache misses. Assumed.",
        Key = "comparisonCpu",
        Max = 0.001
    )]
    public Duration Comparison { get; init; } = new(40);

    [Setting("CPU time for each row that a scan returns. Assumed.", Key = "rowCpu", Max = 1)]
    public Duration Row { get; init; } = new(100);

    [Setting("CPU time for each KiB of the rows that are returned.", Key = "rowKibibyteCpu", Max = 1)]
    public Duration RowKibibyte { get; init; }

    [Setting("CPU time to write or delete an index's entry, beside its comparisons.", Key = "entryCpu", Max = 1)]
    public Duration Entry { get; init; }

    [Setting("More CPU time if a write changes or deletes a row that is there.", Key = "updateCpu", Max = 1)]
    public Duration Update { get; init; }

    [Setting("CPU time to commit a transaction that wrote, beside the call to its log.", Key = "commitCpu", Max = 1)]
    public Duration Commit { get; init; }

    [Setting(
        "CPU time for each entry that an LSM flushes or compacts, beside its comparisons.",
        Key = "mergeCpu",
        Max = 1
    )]
    public Duration MergedEntry { get; init; }

    [Setting("CPU time for each KiB of those entries, before compression.", Key = "mergeKibibyteCpu", Max = 1)]
    public Duration MergedKibibyte { get; init; }

    [Setting("CPU time for one system call that reads or writes. Assumed.", Key = "ioCallCpu", Max = 1)]
    public Duration IoCall { get; init; } = Duration.FromMicroseconds(4);

    [Setting("More CPU time if that call reaches a device, for its driver and interrupt.", Key = "deviceCpu", Max = 1)]
    public Duration DeviceCall { get; init; }

    [Setting(
        "CPU time to copy and checksum one KiB on its way to or from a file. Assumed.",
        Key = "ioKibibyteCpu",
        Max = 0.001
    )]
    public Duration IoKibibyte { get; init; } = new(400);

    [Setting(
        "CPU time to compress one KiB with Snappy. Other codecs take multiples of it. Assumed.",
        Key = "compressCpu",
        Max = 0.001
    )]
    public Duration CompressKibibyte { get; init; } = new(2500);

    [Setting("CPU time to decompress one KiB with Snappy. Assumed.", Key = "decompressCpu", Max = 0.001)]
    public Duration DecompressKibibyte { get; init; } = new(800);

    [Setting(
        "The time that each statement spends in the client and on the network, using none of the host's cores. "
            + "It is 0 for a library.",
        Max = 10
    )]
    public Duration RoundTrip { get; init; }

    [Setting("How late a client's thread starts again after a wait so long that its core fell asleep.", Max = 1)]
    public Duration WakeUp { get; init; }

    /// <summary>The costs on a processor that is this many times as fast. A wait stays as long as it was.</summary>
    public CpuCosts AtSpeed(double speed)
    {
        Duration Scaled(Duration cost) => cost / speed;
        return this with
        {
            Operation = Scaled(Operation),
            Lookup = Scaled(Lookup),
            Range = Scaled(Range),
            Comparison = Scaled(Comparison),
            Row = Scaled(Row),
            RowKibibyte = Scaled(RowKibibyte),
            Entry = Scaled(Entry),
            Update = Scaled(Update),
            Commit = Scaled(Commit),
            MergedEntry = Scaled(MergedEntry),
            MergedKibibyte = Scaled(MergedKibibyte),
            IoCall = Scaled(IoCall),
            DeviceCall = Scaled(DeviceCall),
            IoKibibyte = Scaled(IoKibibyte),
            CompressKibibyte = Scaled(CompressKibibyte),
            DecompressKibibyte = Scaled(DecompressKibibyte),
            Speed = Speed * speed,
        };
    }

    /// <summary>The speed of the processor that these costs are for, with the reference processor as 1.</summary>
    public double Speed { get; private init; } = 1;
}
