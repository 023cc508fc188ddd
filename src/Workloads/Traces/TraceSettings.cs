using IndexSim.Core;
using IndexSim.Workloads.Traces;

namespace IndexSim.Workloads;

public enum Preload
{
    /// <summary>The keys whose first operation expects them to exist.</summary>
    Needed,
    All,
}

/// <summary>Replays recorded operations on one table. The trace's own times are left out.</summary>
[Component("trace", "Replays a file: plain CSV, a RocksDB trace or a Twitter cache trace")]
public sealed record TraceSettings : WorkloadSettings
{
    [Setting(
        "The trace, which may end in .gz or .zst. It is looked for beside the scenario, then in the working directory."
    )]
    public string? File { get; init; }

    [Setting(
        "Which of the trace's keys exist before it starts: "
            + "those that are read, updated or deleted before any write, or all."
    )]
    public Preload Preload { get; init; } = Preload.Needed;

    [Setting(
        "Rows that the trace never names, loaded evenly between its keys. With those keys, they replace data.rows.",
        Max = 1e12
    )]
    public long OtherRows { get; init; }

    [Setting("Rows that a scan returns if its line does not say. The default is assumed.", Max = 1_000_000)]
    public int ScanLength { get; init; } = 100;

    [Setting("Writes between a client's commits.", Min = 1, Max = 1_000_000)]
    public int RowsPerTransaction { get; init; } = 1;

    [Setting("A trace with more distinct keys is refused, since each is held in memory.", Min = 1, Max = 1e9)]
    public int MaxKeys { get; init; } = 10_000_000;

    [Setting("Filled in from the file, so that a saved result opens without it.")]
    public TraceSummary Summary { get; init; } = new();

    internal string FullPath => Path.GetFullPath(Path.Combine(Summary.Folder, File!));

    private string Remarks { get; init; } = "";

    public override IEnumerable<SettingProblem> Check()
    {
        if (string.IsNullOrWhiteSpace(File) || File.Contains('\0', StringComparison.Ordinal))
        {
            yield return new(nameof(File), "Name the trace, as in \"file\": \"trace.csv\".");
        }
    }

    public override WorkloadSettings Prepare(string folder)
    {
        bool isSaved = Summary.Digest.Length > 0;
        string[] places = isSaved ? [Summary.Folder, folder, ""] : [folder, ""];
        string? home = Array.Find(places, HoldsFile);
        if (home is null && isSaved)
        {
            return this;
        }

        if (home is null)
        {
            throw new BadFileException(
                File!,
                0,
                "There is no such trace file beside the scenario or in the working directory."
            );
        }

        home = Path.IsPathRooted(File) ? "" : Path.GetFullPath(Path.Combine(home, "."));
        string path = Path.GetFullPath(Path.Combine(home, File!));
        TraceCensus census = TraceCensus.Of(path, MaxKeys);
        return this with { Summary = census.Summary with { Folder = home }, Remarks = string.Join(' ', census.Notes) };
    }

    public override IEnumerable<string> Notes() => Remarks.Length > 0 ? [Remarks] : [];

    // The rows count every key already, so no write is planned for as an insert.
    public override WorkloadProfile Profile()
    {
        double operations = Summary.Operations;
        double rowsScanned = Summary.RowsScanned + ((double)Summary.OpenScans * ScanLength);
        return new(
            Overwrites: Summary.Writes / operations,
            Inserts: 0,
            Deletes: Summary.Deletes / operations,
            RowsScanned: rowsScanned / operations
        );
    }

    public override DataSettings Describe(DataSettings data)
    {
        data = data with { Rows = Summary.Keys + OtherRows, KeySize = Summary.KeySize ?? data.KeySize };
        if (Summary.ValueSize is not { } size)
        {
            return data;
        }

        return data with
        {
            ValueSize = Math.Max(size, data.SmallestValue),
            ValueDistribution = ValueDistribution.Fixed,
            MaxValueSize = null,
            LargestWritten = Summary.LargestValue,
        };
    }

    public override long? NaturalLength(DataSettings data) => Summary.Operations;

    public override string Schema() => $"trace {Summary.Digest} {Preload} {OtherRows}";

    public override IDataset OpenDataset(DatasetContext context)
    {
        TraceCensus census = TraceCensus.Of(FullPath, MaxKeys);
        if (census.Summary.Digest != Summary.Digest)
        {
            throw Changed();
        }

        return new TraceTable(this, census, context);
    }

    public override IWorkload Start(IDataset dataset, RandomStream random, long operations) =>
        new TraceWorkload(this, (TraceTable)dataset, random);

    internal BadFileException Changed() =>
        new(FullPath, 0, "The trace has changed since the scenario was read. Run it again.");

    private bool HoldsFile(string? folder) => folder is not null && System.IO.File.Exists(Path.Combine(folder, File!));
}
