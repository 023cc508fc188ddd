using IndexSim.Core.Stores;
using IndexSim.Core.Teaching;

namespace IndexSim.Core;

/// <summary>
/// The settings of one model. To add a model, derive from this and register the type. The settings hand each of their
/// other jobs to an object of its own: a store, a planner and a textbook.
/// </summary>
public abstract record EngineSettings : ICheckedSettings
{
    /// <summary>Makes the engine.</summary>
    public abstract IStore Open(StoreContext context);

    /// <summary>What can be said of the engine on this data before it runs.</summary>
    public virtual EnginePlanner Planner(DataSettings data) => new(data);

    /// <summary>The engine's cost formulas.</summary>
    public virtual EngineTextbook Textbook() => EngineTextbook.Ideal;

    public virtual IEnumerable<SettingProblem> Check() => [];

    /// <summary>
    /// The share of the host's memory that the engine's cache takes when the scenario does not size it.
    /// </summary>
    public virtual double CacheShareOfMemory() => 0;

    /// <summary>The size that the engine's own configuration gives its cache, if it does.</summary>
    public virtual long? ConfiguredCache() => null;

    /// <summary>Whether files are read and written through the operating system's cache.</summary>
    public virtual bool UsesOsCache() => false;

    /// <summary>False for a model that stands for a device test, which costs no CPU time.</summary>
    public virtual bool UsesCpu() => true;

    /// <summary>What the engine's work costs on the reference processor.</summary>
    public virtual CpuCosts ReferenceCpu() => new();

    // A plug-in may override any of the shortcuts below in place of a whole planner or textbook, so callers use them.

    /// <inheritdoc cref="EnginePlanner.MaxScale"/>
    public virtual long MaxScale(DataSettings data) => Planner(data).MaxScale;

    /// <summary>The largest scale that is still good for comparing many candidates.</summary>
    public virtual long CoarsestScale(DataSettings data) => Planner(data).CoarsestScale ?? MaxScale(data);

    /// <inheritdoc cref="EnginePlanner.SpaceNeeded"/>
    public virtual double SpaceNeeded(DataSettings data) => Planner(data).SpaceNeeded;

    /// <inheritdoc cref="EnginePlanner.SpaceForOverlap"/>
    public double SpaceForOverlap(DataSettings data) => Planner(data).SpaceForOverlap;

    /// <inheritdoc cref="EnginePlanner.LeastSpace"/>
    public virtual double LeastSpace(DataSettings data) => Planner(data).LeastSpace;

    /// <inheritdoc cref="EnginePlanner.OverwritesToAge"/>
    public virtual double OverwritesToAge(DataSettings data) => Planner(data).OverwritesToAge;

    /// <summary>The formulas of the <see cref="Textbook"/>.</summary>
    public virtual IEnumerable<Formula> Explain(FormulaContext context) => Textbook().Formulas(context);
}
