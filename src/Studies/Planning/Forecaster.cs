using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Host;
using IndexSim.Studies.Running;

namespace IndexSim.Studies.Planning;

/// <summary>Follows each case of a study month by month, and finds when and why it first fails.</summary>
internal static class Forecaster
{
    public static IReadOnlyList<StudyResult> Run(IReadOnlyList<Study> studies, RunOptions options) =>
        CaseRunner.Run(
            studies,
            options,
            (study, one, report) => Follow(one, study.Points[one.Point], report, options.Within(study)),
            (one, answer) =>
                [new CaseResult(CasePlanner.Rescale(one, answer.Scale), answer.Today) { Forecast = answer.Forecast }]
        );

    private static Answer Follow(Case one, Scenario point, Action<string> report, RunOptions options)
    {
        var search = new MonthSearch(new MonthRunner(one, point, report, options.Cancellation), point);
        search.Run(options);
        long scale = search.Samples.First().Case.Spec.Scale.Factor;
        PhaseResult today = search.Samples.First().Phase;
        if (today.Status == Status.Unsupported)
        {
            return new Answer(scale, today, new Forecast([]));
        }

        var history = new History(point.Growth!, search.Samples);
        List<ForecastMonth> months = Months(history, point.Growth!, search.Samples, one.Spec.Device.Worn);
        Failure? wornOut = months.Find(month => month.Worn >= 1) is { } worn
            ? new(worn.Month, FailureCause.Wear)
            : null;
        Failure? first = Failure.Earliest(search.Failure, wornOut);
        var range = new FailureRange(months, history, point.Requirements);
        var forecast = new Forecast(months, first, range.Earliest(first), range.Latest(first), search.Knee);
        return new Answer(
            scale,
            today with
            {
                Warnings = [.. today.Warnings, .. Warnings(one, search.Samples)],
            },
            forecast
        );
    }

    private static List<ForecastMonth> Months(
        History history,
        Growth growth,
        IEnumerable<Sample> samples,
        double wornToday
    )
    {
        List<ForecastMonth> months = [];
        double? worn = wornToday;
        for (int month = 0; month <= growth.LastMonth; month++)
        {
            worn += history.Wear(Math.Max(0, month - 1), month);
            months.Add(
                new ForecastMonth(
                    month,
                    (long)growth.RowsAt(month),
                    growth.RateAt(month),
                    history.Full(month),
                    worn,
                    history.Seen(Metric.LatencyP99, month),
                    history.Seen(Metric.ReadsPerOp, month),
                    history.Resources.ToDictionary(
                        resource => resource,
                        resource => history.Load(resource, month)!.Value
                    ),
                    samples.Any(sample => sample.Month == month)
                )
            );
        }

        return months;
    }

    private static IEnumerable<string> Warnings(Case one, IReadOnlyCollection<Sample> samples)
    {
        if (one.Spec.Device.StatedCapacity() is null)
        {
            yield return "The device has no capacity, so it is sized to today's data. Set one to get a real forecast.";
        }

        if (samples.FirstOrDefault(sample => sample.Phase.Status == Status.Unsupported) is { } stopped)
        {
            yield return $"Month {stopped.Month} could not be simulated, "
                + "so a failure may have been missed from then on. "
                + stopped.Phase.Warnings[^1];
        }

        Sample? coarse = samples.FirstOrDefault(sample =>
            sample.Phase.Metrics.Count > 0 && !ScaleChoice.IsFaithful(sample.Case.Spec)
        );
        if (coarse is { Month: > 0 })
        {
            yield return $"From month {coarse.Month} on, the miniature is too coarse to be trusted. "
                + "Check that month with \"indexsim run\".";
        }

        if (samples.Any(sample => sample.Phase[Metric.WriteCycles] < 1 && sample.Phase[Metric.LifeYears] is not null))
        {
            yield return "A month's run was shorter than one cycle of the engine's background work, "
                + "so the wear is rough.";
        }
    }

    private sealed record Answer(long Scale, PhaseResult Today, Forecast Forecast);
}
