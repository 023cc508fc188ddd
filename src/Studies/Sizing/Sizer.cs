using System.Collections.Concurrent;

namespace IndexSim.Studies;

/// <summary>
/// Tries every candidate of a study, ranks them, and explores the limits of the one that it recommends.
/// </summary>
internal static class Sizer
{
    /// <summary>
    /// The scenario as its candidates are tried: at the required rate, with the data at the end of the period.
    /// </summary>
    public static Scenario AtRequirements(Scenario scenario, Origin origin)
    {
        Requirements needs = scenario.Requirements;
        double rate = needs.Rate
            ?? scenario.Phases[^1].Workload.Rate
            ?? throw new InputException(
                origin,
                "Say what has to be met, as in \"requirements\": { \"rate\": \"50k\", \"latencyP99\": "
                    + "\"5ms\", \"life\": \"5y\" }. The rate is needed."
            );
        double rows = Math.Round(scenario.Data.Rows * needs.TotalGrowth);
        return scenario.Run.Mode == Host.RunMode.Count
                ? throw new InputException(origin, "Sizing needs the clock. Remove \"mode\": \"count\".")
            : rows > Core.DataSettings.MostRows
                ? throw new InputException(
                    origin,
                    $"That growth ends with {rows:G3} rows, and the limit is {Core.DataSettings.MostRows:G3}. "
                        + "For 20% a year, write \"20%\"."
                )
            : scenario with
            {
                Requirements = needs with { Rate = rate },
                Data = scenario.Data with { Rows = (long)rows },
                Phases =
                [
                    .. scenario.Phases.SkipLast(1),
                    scenario.Phases[^1] with
                    {
                        Workload = scenario.Phases[^1].Workload with { Rate = rate },
                    },
                ],
            };
    }

    public static StudyResult Run(Study study, RunOptions options)
    {
        StudyResult tried;
        try
        {
            tried = Ranking.Apply(
                CaseRunner.Run(
                    [study],
                    options,
                    (_, one, report) =>
                        new Trial(
                            one.Spec,
                            study.Points[one.Point].Requirements,
                            study.Points[one.Point].Prices,
                            report,
                            options.Cancellation
                        ).Run(),
                    (one, trial) => [new CaseResult(one, trial.Phase) { Sizing = trial.Assessment }]
                )[0]
            );
        }
        catch (InterruptedException stop)
        {
            throw new InterruptedException([Ranking.Apply(stop.Finished[0])], options.Cancellation);
        }

        try
        {
            return WithFlips(tried, options);
        }
        catch (OperationCanceledException)
        {
            throw new InterruptedException([tried], options.Cancellation);
        }
    }

    // The best of all shards is the best of its own, so each shard explores that one and a merge has nothing to
    // simulate.
    private static StudyResult WithFlips(StudyResult study, RunOptions options)
    {
        var flips = new ConcurrentDictionary<(int Result, bool OfData), Flip?>();
        int[] recommended =
        [
            .. study.Results.Index().Where(result => result.Item.Sizing!.Recommended).Select(result => result.Index),
        ];
        CaseRunner.ForEach(
            recommended.SelectMany(result => new[] { (Result: result, OfData: true), (Result: result, OfData: false) }),
            options,
            task =>
            {
                CaseResult result = study.Results[task.Result];
                var search = new FlipSearch(
                    result.Case.Spec,
                    study.Study.Points[result.Case.Point].Requirements,
                    stage => options.Progress?.Invoke(new CaseProgress(result.Case, stage, false)),
                    options
                );
                flips[task] = task.OfData ? search.Data(result) : search.WriteShare(result);
            }
        );
        return study with
        {
            Results =
            [
                .. study.Results.Select(
                    (result, i) =>
                        !recommended.Contains(i)
                            ? result
                            : result with
                            {
                                Sizing = result.Sizing! with
                                {
                                    Flips =
                                    [
                                        .. result.Sizing.Flips,
                                        .. new[] { flips[(i, false)], flips[(i, true)] }.OfType<Flip>(),
                                    ],
                                },
                            }
                ),
            ],
        };
    }
}
