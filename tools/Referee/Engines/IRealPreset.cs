using System.Text.Json.Nodes;
using IndexSim.Referee.Hunting;

namespace IndexSim.Referee.Engines;

/// <summary>A preset of IndexSim whose real engine the referee can run. Each is found by reflection.</summary>
internal interface IRealPreset
{
    /// <summary>The preset's name in a scenario, such as <c>innodb</c>.</summary>
    string Name { get; }

    /// <summary>
    /// The model's own keys, such as <c>wal</c>, that the real engine is made to follow. A scenario that sets any other
    /// is refused, since the two sides would then differ. Options always reach the real engine.
    /// </summary>
    IReadOnlyList<string> FollowedKeys { get; }

    /// <summary>Creates an empty database in the case's folder.</summary>
    /// <exception cref="MissingProgramException">The engine is a server that is not installed.</exception>
    RealEngine Start(RealCase realCase);

    /// <summary>A small random scenario of this engine, which takes it a few seconds.</summary>
    JsonObject Draw(Dice dice);
}

/// <summary>A preset whose real engine can be timed with many clients.</summary>
internal interface ITimedPreset : IRealPreset
{
    /// <summary>A small random scenario that takes the engine about ten seconds on an emulated device.</summary>
    JsonObject Draw(TimedDraw timed);
}
