using IndexSim.Core;
using IndexSim.Core.Settings;
using IndexSim.Workloads.Keys;

namespace IndexSim.Workloads;

public enum Distribution
{
    Uniform,

    /// <summary>An exact Zipf over the rows, with ranks scattered over the key space.</summary>
    Zipfian,

    /// <summary>Zipf, counted back from the newest row.</summary>
    Latest,
    Hotspot,
    Sequential,

    /// <summary>
    /// What YCSB calls zipfian: a Zipf over ten billion items, hashed onto the rows. It is flatter than the exact one.
    /// </summary>
    YcsbZipfian,

    /// <summary>Hot and cold ranges of adjacent keys, as in db_bench's mixgraph.</summary>
    KeyRanges,

    /// <summary>Rows whose age, counted back from the newest, is exponential.</summary>
    Recent,
}

internal static class Distributions
{
    /// <summary>Whether theta shapes it.</summary>
    public static bool HasExponent(this Distribution distribution) =>
        distribution is Distribution.Zipfian or Distribution.Latest or Distribution.YcsbZipfian;
}

public enum ScanLengths
{
    Fixed,
    Uniform,
    Pareto,
}

/// <summary>Single calls on one table, in given proportions.</summary>
[Component("mix", "Gets, puts, scans and so on, in given proportions")]
public sealed record MixSettings : WorkloadSettings, IConditionalSettings
{
    [Setting("The share of each kind of operation. They are weights, so they need not add up to 1.")]
    public Mix Mix { get; init; } = new() { Get = 0.5, Put = 0.5 };

    [Setting("Which rows are chosen. Reads and writes share their hot rows.")]
    public Distribution Distribution { get; init; } = Distribution.Uniform;

    [Setting("The Zipf exponent. YCSB uses 0.99.", Unit.Number, Max = 10)]
    public double Theta { get; init; } = 0.99;

    [Setting(
        "For hotspot, the share of rows that are hot; YCSB's default. For recent, the mean age of a chosen row, as a "
            + "share of the rows.",
        Unit.Share
    )]
    public double HotRows { get; init; } = 0.2;

    [Setting("For hotspot, the share of operations on hot rows. YCSB's default.", Unit.Share)]
    public double HotOperations { get; init; } = 0.8;

    [Setting("For key-ranges, how hot each range and each key in it is.")]
    public KeyRangeSettings KeyRanges { get; init; } = new();

    [Setting("Rows that a scan returns. With 0 it only seeks.", Max = 1_000_000)]
    public int ScanLength { get; init; } = 100;

    [Setting("Whether every scan has that length, one drawn from 1 up to it, or a Pareto one wrapped at it.")]
    public ScanLengths ScanLengths { get; init; } = ScanLengths.Fixed;

    [Setting("The shape of Pareto scan lengths. The default is db_bench's iter_k.", Unit.Number, Min = 0.001, Max = 10)]
    public double ScanK { get; init; } = 2.517;

    [Setting(
        "The scale of Pareto scan lengths. The default is db_bench's iter_sigma.",
        Unit.Number,
        Min = 0.001,
        Max = 1e6
    )]
    public double ScanSigma { get; init; } = 14.236;

    [Setting("Value sizes for this workload's writes alone. Loaded rows keep the data's.")]
    public ParetoSizes WriteSizes { get; init; } = new();

    [Setting(
        "If given, this many adjacent rows share a key prefix, and a scan ends with its prefix.",
        Min = 1,
        Max = 1e9
    )]
    public int? RowsPerPrefix { get; init; }

    [Setting("Writes between a client's commits.", Min = 1, Max = 1_000_000)]
    public int RowsPerTransaction { get; init; } = 1;

    [Setting("More clients, which only put, as fast as they can and whatever the rate.", Max = 100_000)]
    public int Writers { get; init; }

    [Setting(
        "If given, the run has no warm-up, and this many operations for each row and each client or writer; "
            + "with a rate, for each row.",
        Unit.Number,
        Min = 1e-9,
        Max = 1000
    )]
    public double? Passes { get; init; }

    /// <summary>
    /// The writers' share of the operations if all clients are equally fast, which count mode assumes.
    /// </summary>
    internal double WriterShare => (double)Writers / (Clients + Writers);

    internal Pareto ScanPareto => new(ScanK, ScanSigma, ScanLength);

    public override WorkloadProfile Profile()
    {
        WorkloadProfile mix = MixProfile();
        double rest = 1 - WriterShare;
        return new(
            (mix.Overwrites * rest) + WriterShare,
            mix.Inserts * rest,
            mix.Deletes * rest,
            mix.RowsScanned * rest
        );
    }

    public override DataSettings Describe(DataSettings data) =>
        WriteSizes.Pareto ? data with { LargestWritten = Math.Max(WriteSizes.Least, WriteSizes.Wrap - 1) } : data;

    public override long? NaturalLength(DataSettings data)
    {
        // This leaves the count well inside a long.
        const double MostOperations = 1e17;
        if (Passes is not { } passes)
        {
            return null;
        }

        int threads = Rate is null ? Clients + Writers : 1;
        return (long)Math.Clamp(passes * data.Rows * threads, 1, MostOperations);
    }

    public override double LeastMisses(DataSettings data, double cachedShare)
    {
        double readWeight = Mix.Get + Mix.Update + Mix.ReadModifyWrite + Mix.Scan;
        double readsPerOperation = (1 - WriterShare) * readWeight / Mix.Total;
        double missesPerRead = Distribution switch
        {
            Distribution.Uniform => 1 - cachedShare,
            Distribution.Zipfian => new Zipf(Theta).LeastShareBeyond(cachedShare * data.Rows, data.Rows),
            _ => 0,
        };
        return readsPerOperation * missesPerRead;
    }

    public override WorkloadSettings WithWriteShare(double share)
    {
        double writing = Mix.Total * MixProfile().Writes;
        double reading = Mix.Total - writing;
        double Reads(double weight) => weight == 0 ? 0 : weight / reading * (1 - share);
        double Writes(double weight) => weight == 0 ? 0 : weight / writing * share;
        return this with
        {
            Mix = new Mix
            {
                Get = Reads(Mix.Get),
                GetAbsent = Reads(Mix.GetAbsent),
                Scan = Reads(Mix.Scan),
                Put = writing == 0 ? share : Writes(Mix.Put),
                Update = Writes(Mix.Update),
                ReadModifyWrite = Writes(Mix.ReadModifyWrite),
                Insert = Writes(Mix.Insert),
                Delete = Writes(Mix.Delete),
            },
        };
    }

    public override IEnumerable<SettingProblem> Check()
    {
        if (Mix.Total == 0)
        {
            yield return new(nameof(Mix), "The mix has no operations. Give one a share, as in { \"get\": 1 }.");
        }
    }

    public override IDataset OpenDataset(DatasetContext context) => new Table(context);

    public override IWorkload Start(IDataset dataset, RandomStream random, long operations) =>
        new MixWorkload(this, (Table)dataset, random, operations);

    IEnumerable<UnusedSettings> IConditionalSettings.Unused() => [.. UnusedByMix(), .. UnusedByDistribution()];

    private IEnumerable<UnusedSettings> UnusedByMix()
    {
        if (Mix.Insert == Mix.Total && Writers == 0)
        {
            yield return new(
                "an insert chooses no row",
                nameof(Distribution),
                nameof(Theta),
                nameof(HotRows),
                nameof(HotOperations),
                nameof(KeyRanges)
            );
        }

        if (Mix.Scan == 0)
        {
            yield return new(
                "the mix has no scans",
                nameof(ScanLength),
                nameof(ScanLengths),
                nameof(ScanK),
                nameof(ScanSigma),
                nameof(RowsPerPrefix)
            );
        }

        if (ScanLengths != ScanLengths.Pareto)
        {
            yield return new("scanLengths is not pareto", nameof(ScanK), nameof(ScanSigma));
        }

        if (Profile().Writes == 0)
        {
            yield return new("the mix has no writes", nameof(RowsPerTransaction));
        }

        if (!WriteSizes.Pareto)
        {
            yield return new("writeSizes.pareto is false", nameof(WriteSizes));
        }
    }

    private IEnumerable<UnusedSettings> UnusedByDistribution()
    {
        string reason = $"the distribution is {Names.Dashed(Distribution)}";
        if (!Distribution.HasExponent())
        {
            yield return new(reason, nameof(Theta));
        }

        if (Distribution != Distribution.Hotspot)
        {
            yield return new(reason, nameof(HotOperations));
        }

        if (Distribution is not (Distribution.Hotspot or Distribution.Recent))
        {
            yield return new(reason, nameof(HotRows));
        }

        if (Distribution != Distribution.KeyRanges)
        {
            yield return new(reason, nameof(KeyRanges));
        }
    }

    private WorkloadProfile MixProfile() =>
        new(
            Overwrites: (Mix.Put + Mix.Update + Mix.ReadModifyWrite) / Mix.Total,
            Inserts: Mix.Insert / Mix.Total,
            Deletes: Mix.Delete / Mix.Total,
            RowsScanned: Mix.Scan / Mix.Total * MeanScanLength()
        );

    private double MeanScanLength() =>
        ScanLengths switch
        {
            ScanLengths.Fixed => ScanLength,
            ScanLengths.Uniform => (ScanLength + 1) / 2.0,
            _ => ScanPareto.Mean(),
        };
}
