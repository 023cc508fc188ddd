using IndexSim.Core;
using IndexSim.Core.Settings;
using IndexSim.Core.Stores;
using IndexSim.Models.Raw;

namespace IndexSim.Models;

/// <summary>
/// No index and no cache: a get or put is one IO of the value's size at the row's offset, like an ideal fio.
/// </summary>
[Component("raw", "No index or cache: one IO per operation, for device tests")]
public sealed partial record RawSettings : EngineSettings, IConditionalSettings
{
    [Setting("Whether each commit is followed by a flush of the device.")]
    public bool FlushCommits { get; init; }

    [Setting("With flushCommits, how many flushes follow each commit, one after another.", Min = 1, Max = 4096)]
    public int FlushesPerCommit { get; init; } = 1;

    [Setting("CPU time for each read or write, as the system call takes.", Max = 1)]
    public Duration CallTime { get; init; }

    public override EnginePlanner Planner(DataSettings data) => new RawPlanner(data);

    public override bool UsesCpu() => false;

    public override IStore Open(StoreContext context) => new RawStore(this, context);

    IEnumerable<UnusedSettings> IConditionalSettings.Unused() =>
        FlushCommits ? [] : [new("flushCommits is false", nameof(FlushesPerCommit))];
}
