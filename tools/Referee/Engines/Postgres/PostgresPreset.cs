using System.Text.Json.Nodes;
using IndexSim.Referee.Hunting;

namespace IndexSim.Referee.Engines.Postgres;

internal sealed class PostgresPreset : ITimedPreset
{
    public string Name => "postgres";

    public IReadOnlyList<string> FollowedKeys => [];

    public RealEngine Start(RealCase realCase) => new RealPostgres(realCase);

    public JsonObject Draw(Dice dice) => new PostgresDraw(dice).Scenario(Name);

    public JsonObject Draw(TimedDraw timed) => new PostgresDraw(timed.Dice).Scenario(Name, timed);
}
