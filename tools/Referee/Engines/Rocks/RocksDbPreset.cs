using System.Text.Json.Nodes;
using IndexSim.Referee.Hunting;

namespace IndexSim.Referee.Engines.Rocks;

internal sealed class RocksDbPreset : ITimedPreset
{
    public string Name => "rocksdb";

    public IReadOnlyList<string> FollowedKeys => ["wal", "sync"];

    public RealEngine Start(RealCase realCase) => new RealRocksDb(realCase);

    public JsonObject Draw(Dice dice) => new RocksDbDraw(dice).Scenario(Name);

    public JsonObject Draw(TimedDraw timed) => new RocksDbDraw(timed.Dice).Scenario(Name, timed);
}
