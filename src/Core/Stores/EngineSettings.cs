namespace IndexSim.Core;

/// <summary>
/// The settings of one model, and its factory. To add a model, derive from this and register the type.
/// </summary>
public abstract record EngineSettings : ICheckedSettings
{
    /// <summary>
    /// The largest scale at which the model's files, logs and memtables still behave like the real ones.
    /// </summary>
    public virtual long MaxScale(DataSettings data) => long.MaxValue;

    /// <summary>
    /// The largest scale that is still good for comparing many candidates. docs/sizing.md has its error.
    /// </summary>
    public virtual long CoarsestScale(DataSettings data) => MaxScale(data);

    /// <summary>
    /// The most device space that this much data can come to need, for sizing a device with no stated capacity.
    /// </summary>
    public virtual double SpaceNeeded(DataSettings data) => 2 * data.Bytes;

    /// <summary>
    /// Less than this much data can ever take: compressed, with every key's bytes shared with its neighbour's.
    /// </summary>
    public virtual double LeastSpace(DataSettings data) => (double)data.Rows * data.ValueSize * data.CompressesTo;

    /// <summary>How many times each row has to be overwritten before the structure forgets how it was loaded.</summary>
    public virtual double OverwritesToAge(DataSettings data) => 2;

    /// <summary>
    /// The share of the host's memory that the engine gives its own cache when the scenario does not size it.
    /// </summary>
    public virtual double CacheShareOfMemory() => 0;

    /// <summary>The size that the engine's own configuration gives its cache, if it does.</summary>
    public virtual long? ConfiguredCache() => null;

    /// <summary>Whether files are read and written through the operating system's cache.</summary>
    public virtual bool UsesOsCache() => false;

    /// <summary>False for a model that stands for a device test, which costs no CPU time.</summary>
    public virtual bool UsesCpu() => true;

    public virtual IEnumerable<SettingProblem> Check() => [];

    /// <summary>
    /// The textbook costs of the model. One that has none still shows its simulated amplifications, against the ideal.
    /// </summary>
    public virtual IEnumerable<Formula> Explain(FormulaContext context) =>
        new[]
        {
            (Formula.ReadAmp, "readAmp", 1),
            (Formula.WriteAmp, "writeAmp", 1),
            (Formula.SpaceAmp, "spaceAmp", 1),
            (Formula.CacheAmp, "cacheAmp", 0),
        }.Select(ideal => new Formula(
            ideal.Item1,
            "only the rows' own bytes",
            $"{ideal.Item3}",
            ideal.Item3,
            context[ideal.Item2],
            "The model has no formula of its own, so this is the ideal."
        ));

    public abstract IStore Open(StoreContext context);
}

/// <summary>
/// What the host lends a store. Sizes in <see cref="Data"/> and in settings are those of the full system.
/// </summary>
public sealed record StoreContext(
    DataSettings Data,
    Scale Scale,
    Steps Steps,
    IFileSystem Files,
    Background Background,
    MemoryBudget Memory,
    SpaceGauge Space
)
{
    /// <summary>For the store's cache to report to, if its coldest pages are being watched.</summary>
    public GhostList? Ghosts { get; init; }
}
