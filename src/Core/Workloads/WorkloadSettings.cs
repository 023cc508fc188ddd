using IndexSim.Core.Settings;

namespace IndexSim.Core;

/// <summary>The settings of one kind of workload, and its factory.</summary>
public abstract record WorkloadSettings : ICheckedSettings
{
    [Setting("Operations in flight. With a rate, the workers that serve the arrivals.", Min = 1, Max = 100_000)]
    public int Clients { get; init; } = 16;

    [Setting(
        "Poisson arrivals a second (open loop). Without it, each client starts an operation when its last one ends.",
        Min = 0.001,
        Max = 1e9,
        Kind = FigureKind.Rate
    )]
    public double? Rate { get; init; }

    /// <summary>What the host charges each operation, in statements. It is under 1 if several share one.</summary>
    public virtual double LeastStatements => 1;

    public abstract WorkloadProfile Profile();

    /// <summary>
    /// The settings with any file that they name found, beside the scenario's folder or else the working one, and
    /// looked through.
    /// </summary>
    /// <exception cref="BadFileException">The file cannot be used.</exception>
    public virtual WorkloadSettings Prepare(string folder) => this;

    /// <summary>The data as the workload will really build it, for planning space and scale.</summary>
    public virtual DataSettings Describe(DataSettings data) => data;

    /// <summary>
    /// The operations in a whole run, if the workload has an end of its own. It then runs once through, with no
    /// warm-up, unless told otherwise.
    /// </summary>
    public virtual long? NaturalLength(DataSettings data) => null;

    /// <summary>
    /// Text that is equal for two workloads if one can run on the other's dataset. It also has to change with any file
    /// that is read.
    /// </summary>
    public virtual string Schema() => GetType().Name;

    /// <summary>
    /// The fewest reads an operation can need if a perfect cache holds this share of the rows; 0 if that is not known.
    /// </summary>
    public virtual double LeastMisses(DataSettings data, double cachedShare) => 0;

    /// <summary>
    /// The same workload with this share of its operations writing, or null if it has no such share to change.
    /// </summary>
    public virtual WorkloadSettings? WithWriteShare(double share) => null;

    public virtual IEnumerable<SettingProblem> Check() => [];

    /// <summary>What was left out of a file that it read, and how anything doubtful was read.</summary>
    public virtual IEnumerable<string> Notes() => [];

    /// <summary>Opens the workload's indexes in a store. All phases of a case share the result.</summary>
    public abstract IDataset OpenDataset(DatasetContext context);

    /// <summary>
    /// Starts a phase that is expected to run about <paramref name="operations"/> simulated operations.
    /// </summary>
    public abstract IWorkload Start(IDataset dataset, RandomStream random, long operations);
}

/// <summary>What an average operation does, for planning a run before it starts.</summary>
/// <param name="Overwrites">Existing rows rewritten.</param>
/// <param name="Inserts">Rows added.</param>
/// <param name="Deletes">Rows removed.</param>
/// <param name="RowsScanned">Rows read by scans.</param>
public sealed record WorkloadProfile(double Overwrites, double Inserts, double Deletes, double RowsScanned)
{
    // Scanning this many rows is assumed to cost as much to simulate as one get.
    private const int RowsPerCall = 8;

    public double Writes => Overwrites + Inserts + Deletes;

    /// <summary>Gets, puts, deletes and seeks.</summary>
    public double Calls { get; init; } = 1;

    /// <summary>The indexes that it opens, apart from those of <c>data.secondaryIndexes</c>.</summary>
    public int Indexes { get; init; } = 1;

    /// <summary>The kinds of operation that are measured apart, if there can be many.</summary>
    public int Kinds { get; init; } = 1;

    /// <summary>Roughly what an operation costs to simulate, with a get as 1.</summary>
    public double Effort => Calls + (RowsScanned / RowsPerCall);
}

public sealed record DatasetContext(DataSettings Data, Scale Scale, long Seed, IStore Store, Steps Steps);
