using IndexSim.Reports.Documents;
using IndexSim.Studies;
using IndexSim.Studies.Planning;

namespace IndexSim.Reports.Views;

/// <summary>One forecast in sentences.</summary>
internal sealed class ForecastText(Forecast forecast, Requirements needs)
{
    private string Period => Figure.Count(forecast.Months[^1].Month, "month");

    public IEnumerable<string> Sentences()
    {
        yield return forecast.FirstFailure switch
        {
            null => $"It meets the requirements for all {Period}.",
            { Month: 0 } today => $"It fails already, because {Reason(today.Cause)}.",
            var first => $"It first fails in {When(first.Month)}, because {Reason(first.Cause)}.",
        };
        if (forecast.Earliest is { } earliest && (earliest != forecast.FirstFailure || forecast.Latest != earliest))
        {
            yield return Range(earliest);
        }

        if (forecast.Knee is { } knee)
        {
            yield return $"The hot data outgrows the cache in {When(knee)}, which is the knee in the misses.";
        }
    }

    private string Range(Failure earliest)
    {
        string when = earliest.Month == 0 ? "today" : $"as early as {When(earliest.Month)}";
        string why = earliest.Cause == forecast.FirstFailure?.Cause ? "" : $", because {Reason(earliest.Cause)}";
        string late = (forecast.FirstFailure, forecast.Latest) switch
        {
            (null, _) => "",
            (_, null) => $", or last all {Period}",
            (_, var latest) => $", or as late as {When(latest.Month)}",
        };
        return $"Within the likely errors, it may fail {when}{why}{late}.";
    }

    private string When(int month) =>
        CalendarMonth.Name(needs, month) is { } name ? $"month {month} ({name})" : $"month {month}";

    private string Reason(FailureCause cause) =>
        cause switch
        {
            FailureCause.Space when needs.MaxSpaceAmp is not null => "the data takes too much space",
            FailureCause.Space when needs.MaxFull < 1 => $"the device is over {Figure.Percent(needs.MaxFull)} full",
            FailureCause.Space => "the device is full",
            FailureCause.Wear => "the drives are worn out",
            FailureCause.Latency => $"the p99 latency is over {Figure.Time(needs.LatencyP99?.Seconds)}",
            FailureCause.Overload => "it cannot keep up with the operations",
            _ => "memory runs out",
        };
}
