namespace IndexSim.Core.Stores;

/// <summary>
/// What can be said of an engine on some data before it runs: how far it can shrink, how much space it needs, and how
/// long it takes to age. These choose a case's scale, device and warm-up. All sizes are real ones.
/// </summary>
public class EnginePlanner(DataSettings data)
{
    /// <summary>The largest scale at which the model's files, logs and memtables behave like the real ones.</summary>
    public virtual long MaxScale => long.MaxValue;

    /// <summary>A further limit for timed mode, beyond which the counts still hold but the waits do not.</summary>
    public virtual long MaxTimedScale => long.MaxValue;

    /// <summary>A larger scale that is still good for comparing many candidates, if the model has one.</summary>
    public virtual long? CoarsestScale => null;

    /// <summary>How far a miniature's figures can be trusted.</summary>
    public virtual MiniatureAccuracy Accuracy => new();

    /// <summary>The most device space that the data can come to need, for a device with no stated capacity.</summary>
    public virtual double SpaceNeeded => 2 * data.Bytes;

    /// <summary>The space that is needed beyond that when background jobs overlap, as they do in timed mode.</summary>
    public virtual double SpaceForOverlap => 0;

    /// <summary>Less than the data can ever take: compressed, with every key shared with its neighbour.</summary>
    public virtual double LeastSpace => (double)data.Rows * data.ValueSize * data.Codecs.Least(data.CompressesTo);

    /// <summary>How many times each row has to be overwritten before the structure forgets how it was loaded.</summary>
    public virtual double OverwritesToAge => 2;

    /// <summary>
    /// Whether a warm-up can stop early once its writes and its space have levelled off. That is not so for a structure
    /// that puts work off, and may then do it all at once.
    /// </summary>
    public virtual bool AgesSmoothly => false;

    protected DataSettings Data => data;

    /// <summary>What each index takes of the simulator's memory apart from its rows, if that can be much.</summary>
    /// <param name="writes">The writes to one index, those of the load included.</param>
    public virtual Allocation? AllocationPerIndex(double writes) => null;

    /// <summary>Names the setting to change if so many simulated writes would take the simulator too long.</summary>
    /// <param name="writes">The writes that will be simulated, those of the load included.</param>
    /// <param name="mostEntries">The most entries that background work may rewrite for them.</param>
    public virtual SettingProblem? CheckEffort(double writes, double mostEntries) => null;
}
