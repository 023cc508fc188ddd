using IndexSim.Core;
using IndexSim.Host;

namespace IndexSim.Studies.Planning;

/// <summary>
/// Sets a scenario at one time of its requirements' period, and gives it the growth over that period.
/// </summary>
internal static class Outlook
{
    /// <summary>The scenario as it is now, at the required rate.</summary>
    /// <exception cref="InputException">It has no rate or no clock, or grows past the limits.</exception>
    public static Scenario Today(Scenario scenario, Origin origin)
    {
        // As for any rate that is stated.
        const double MostRate = 1e9;
        double rate = scenario.Requirements.Rate
            ?? scenario.Phases[^1].Workload.Rate
            ?? throw new InputException(
                origin,
                "Say what has to be met, as in \"requirements\": { \"rate\": \"50k\", \"latencyP99\": "
                    + "\"5ms\", \"life\": \"5y\" }. The rate is needed."
            );
        if (scenario.Run.Mode == RunMode.Count)
        {
            throw new InputException(origin, "A sizing or a forecast needs the clock. Remove \"mode\": \"count\".");
        }

        Scenario today = With(scenario, rate);
        var growth = new Growth(today.Requirements, scenario.Data.Rows, origin);
        string? excess =
            growth.MostRows > DataSettings.MostRows
                ? $"{growth.MostRows:G3} rows, and the limit is {DataSettings.MostRows:G3}"
            : growth.MostRate > MostRate ? $"{growth.MostRate:G3} operations a second, and the limit is {MostRate:G3}"
            : null;
        return excess is null
            ? today with
            {
                Growth = growth,
            }
            : throw new InputException(origin, $"That growth ends with {excess}. For 20% a year, write \"20%\".");
    }

    /// <summary>
    /// The scenario with the most rows and the highest rate of the period, which is how candidates are tried.
    /// </summary>
    /// <exception cref="InputException">It has no rate or no clock, or grows past the limits.</exception>
    public static Scenario Peak(Scenario scenario, Origin origin)
    {
        Scenario today = Today(scenario, origin);
        return With(today, today.Growth!.MostRate) with
        {
            Data = today.Data with { Rows = (long)today.Growth.MostRows },
        };
    }

    /// <summary>The earlier phases only prepare the database, so the rate is the last one's.</summary>
    public static PhaseSpec[] AtRate(IReadOnlyList<PhaseSpec> phases, double? rate) =>
        [.. phases.SkipLast(1), phases[^1] with { Workload = phases[^1].Workload with { Rate = rate } }];

    private static Scenario With(Scenario scenario, double rate) =>
        scenario with
        {
            Requirements = scenario.Requirements with { Rate = rate },
            Phases = AtRate(scenario.Phases, rate),
        };
}
