namespace IndexSim.Core;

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

    /// <summary>Whether the run is timed, so that timers will fire once it is warmed up.</summary>
    public bool HasClock { get; init; } = true;
}
