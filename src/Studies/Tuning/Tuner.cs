using IndexSim.Host;
using IndexSim.Studies.Planning;
using IndexSim.Studies.Running;

namespace IndexSim.Studies.Tuning;

/// <summary>Tunes each case of a study apart.</summary>
internal static class Tuner
{
    /// <summary>The scenario as it is now, at the rate that the goal calls for.</summary>
    /// <exception cref="InputException">The goal cannot be measured in it.</exception>
    public static Scenario Prepare(Scenario scenario, Goal goal, Origin origin)
    {
        RequireDials(scenario, goal);
        Requirements needs = scenario.Requirements;
        bool isCost = goal.Metric == Goal.Cost;
        if (scenario.Run.Mode == RunMode.Count)
        {
            return needs is { Rate: null, LatencyP99: null, Life: null } && !isCost
                ? scenario
                : throw new InputException(
                    origin,
                    "A rate, a latency, a life or a cost needs the clock. Remove \"mode\": \"count\"."
                );
        }

        if (goal.IsThroughput)
        {
            return scenario with { Phases = Outlook.AtRate(scenario.Phases, null) };
        }

        if (
            isCost
            && scenario.Devices.FirstOrDefault(device => device.Settings.Cost(0, needs.Period) is null) is { } free
        )
        {
            throw new InputException(
                goal.Origin,
                $"A cost needs prices, and the device {free.Name} has none. Give it a \"price\"."
            );
        }

        // Only a cost needs a rate, since a faster engine would otherwise use more.
        bool hasRate = (needs.Rate ?? scenario.Phases[^1].Workload.Rate) is not null;
        return hasRate || isCost ? Outlook.Today(scenario, origin) : scenario;
    }

    /// <param name="shapes">The study, and the same in a fitted scenario's other shapes of skew.</param>
    /// <param name="options">How to run it.</param>
    public static StudyResult Run(IReadOnlyList<Study> shapes, RunOptions options)
    {
        Study study = shapes[0];
        RunOptions within = options.Within(study);
        Tuning Tune(Study _, Case one, Action<string> report)
        {
            Rig[] others = [.. shapes.Skip(1).Select(shape => new Rig(shape, shape.Planned(one)))];
            return new CaseTuner(new Rig(study, one), within, report).Run(others);
        }

        return CaseRunner.Run([study], options, Tune, (one, tuning) =>
            [new CaseResult(CasePlanner.Rescale(one, tuning.Scale), tuning.Today) { Tuned = tuning.Tuned }]
        )[0];
    }

    /// <summary>The case that does best once it is tuned, or null if there is none.</summary>
    public static CaseResult? Best(StudyResult study) =>
        study
            .Results.OrderByDescending(result => result.Tuned!.Meets)
            .ThenBy(result => study.Study.Goal!.Maximise ? -result.Tuned!.After : result.Tuned!.After)
            .FirstOrDefault();

    private static void RequireDials(Scenario scenario, Goal goal)
    {
        string[] options = [.. scenario.Engines.SelectMany(engine => engine.Type.Dials).SelectMany(dial => dial.Names)];
        if (options.Length == 0)
        {
            throw new InputException(
                new Origin("tune"),
                "No engine here has options to tune. Use rocksdb, myrocks, myrocks-percona, innodb, "
                    + "mysql-8 or postgres, "
                    + "or try this engine's settings with --sweep."
            );
        }

        if (goal.Keep.FirstOrDefault(kept => !options.Any(option => Spelling.Same(option, kept))) is { } unknown)
        {
            throw new InputException(
                new Origin("--keep"),
                $"\"{Spelling.Shorten(unknown)}\" is not an option that would be tuned. "
                    + $"{Spelling.Suggest(unknown, options)}"
            );
        }
    }
}
