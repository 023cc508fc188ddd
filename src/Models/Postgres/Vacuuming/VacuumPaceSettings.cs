using IndexSim.Core;

namespace IndexSim.Models.Postgres.Vacuuming;

/// <summary>How soon a vacuum starts, and how fast it may go. The defaults are PostgreSQL 15's.</summary>
public sealed record VacuumPaceSettings
{
    [Setting("How often tables are looked at, to see whether a vacuum is due.", Min = 0.001)]
    public Duration VacuumNaptime { get; init; } = Duration.FromSeconds(60);

    [Setting(
        "The points that all vacuums together may spend between two sleeps. A page costs 1 if it is in the pool, "
            + "2 if it is not, and 20 more if it was clean and is changed.",
        Min = 1,
        Max = 10_000
    )]
    public int VacuumCostLimit { get; init; } = 200;

    [Setting("How long each of those sleeps lasts; 0 for none.", Max = 0.1)]
    public Duration VacuumCostDelay { get; init; } = Duration.FromMilliseconds(2);

    internal static string[] Keys => [nameof(VacuumNaptime), nameof(VacuumCostLimit), nameof(VacuumCostDelay)];

    /// <summary>How long one of so many workers sleeps for the pages that it has handled.</summary>
    internal Duration SleepFor(int pages, double missed, long dirtied, int workers)
    {
        const int DirtyPoints = 20;
        double points = pages + missed + (DirtyPoints * dirtied);
        return VacuumCostDelay * (points * workers / VacuumCostLimit);
    }
}
