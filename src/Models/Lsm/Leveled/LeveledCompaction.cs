using IndexSim.Core;
using IndexSim.Core.Stores;
using IndexSim.Models.Lsm.Compacting;

namespace IndexSim.Models.Lsm.Leveled;

[Component("leveled", "Keeps one sorted run in each level, and compacts a file at a time")]
internal sealed record LeveledCompaction : CompactionSettings
{
    // Room for the levels, in live runs, beyond the 1 / (fanout - 1) that the upper ones hold. Assumed.
    private const double RunsWithDynamicTargets = 1.3;

    // With fixed targets the level above the last may be as large as the last. Assumed.
    private const double RunsWithFixedTargets = 2.5;

    [Inline]
    public LeveledSettings Levels { get; init; } = new();

    public override string ComparedWith => "RocksDB 8.5.3";

    public override double? MiniatureError => MiniatureAccuracy.UsualError;

    public override CompactionPolicy Create(CompactionContext context) => new LeveledPolicy(Levels, context);

    internal override TextbookTree Textbook(LsmSettings lsm) =>
        new(lsm.Fanout, MostCopies) { BaseLevelSize = Levels.BaseLevelSize };

    // A few files, which are nothing beside the room for debt.
    internal override double LargestMerge(double runSize) => 0;

    internal override double SpaceNeeded(LsmSettings lsm, double runSize, double inFlight)
    {
        double runs = Levels.DynamicLevels ? RunsWithDynamicTargets + (1 / (lsm.Fanout - 1)) : RunsWithFixedTargets;

        // Compaction debt can add a multiple of the data while writers outrun it.
        double debt = Math.Min(runSize, lsm.DebtSlowdown);
        return (runSize * runs) + debt + inFlight + Levels.BaseLevelSize;
    }
}
