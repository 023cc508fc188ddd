using IndexSim.Core.Metrics;

namespace IndexSim.Studies.Planning;

/// <summary>
/// Moves each figure of a forecast by its likely error, to see how early or late the first failure may come.
/// </summary>
internal sealed class FailureRange(IReadOnlyList<ForecastMonth> months, History history, Requirements needs)
{
    /// <param name="expected">The first failure with the figures as they are.</param>
    public Failure? Earliest(Failure? expected) => Failure.Earliest(expected, First(error => 1 + error, from: 0));

    /// <param name="expected">The first failure with the figures as they are.</param>
    public Failure? Latest(Failure? expected)
    {
        if (expected is null)
        {
            return null;
        }

        // No figure follows a system past a stop that its own load or fullness does not explain.
        bool isExplained = Cause(months[expected.Month], error => 1 + error) is not null;
        return isExplained ? First(error => 1 / (1 + error), expected.Month) : expected;
    }

    private Failure? First(Func<double, double> factor, int from) =>
        months
            .Skip(from)
            .Select(month => Cause(month, factor) is { } cause ? new Failure(month.Month, cause) : null)
            .FirstOrDefault(failure => failure is not null);

    private FailureCause? Cause(ForecastMonth month, Func<double, double> factor)
    {
        double Of(params Metric[] metrics) => factor(metrics.Max(metric => history.LikelyError(metric, month.Month)));
        double OfLoad(string resource) =>
            resource == "cpu" ? Of(Metric.CpuPerOp) : Of(Metric.ReadsPerOp, Metric.BytesWrittenPerOp);

        double? wornToday = months[0].Worn;
        return month switch
        {
            _ when month.Full * Of(Metric.SpaceAmp) > needs.MaxFull => FailureCause.Space,
            _ when wornToday + ((month.Worn - wornToday) * Of(Metric.LifeYears)) >= 1 => FailureCause.Wear,
            _ when month.Load.Any(load => load.Value * OfLoad(load.Key) >= 1) => FailureCause.Overload,
            _ when month.LatencyP99 * Of(Metric.LatencyP99) > needs.LatencyP99?.Seconds => FailureCause.Latency,
            _ => null,
        };
    }
}
