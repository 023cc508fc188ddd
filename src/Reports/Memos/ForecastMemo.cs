using IndexSim.Reports.Documents;
using IndexSim.Reports.Html.Sections;
using IndexSim.Reports.Views;
using IndexSim.Studies;
using IndexSim.Studies.Planning;

namespace IndexSim.Reports.Memos;

/// <summary>
/// When to act on a growing system. The first case is the system as it is, and the others are alternatives.
/// </summary>
internal static class ForecastMemo
{
    public static Memo Of(StudyResult study)
    {
        CaseResult today = study.Results[0];
        Forecast forecast = today.Forecast!;
        Requirements needs = study.Study.Points[today.Case.Point].Requirements;
        string currency = study.Study.Points[today.Case.Point].Prices.Currency;
        Sheet alternatives = Columns.Table(
            study
                .Results.Skip(1)
                .OrderByDescending(one => one.Forecast!.FirstFailure?.Month ?? int.MaxValue)
                .Take(Memo.MostAlternatives),
            new("Alternative", result => Memo.Name(ResultLabels.Of(study, result))),
            new("Outlook", result => Outlook(result.Forecast!, needs))
        );
        string[] assumptions =
        [
            Demand.Growth(needs),
            .. Demand.Limits(needs),
            "The mix of reads and writes is taken to stay as it is.",
        ];
        return forecast.Months.Count == 0
            ? new Memo(
                "This system could not be modelled, so there is no recommendation.",
                [],
                null,
                alternatives,
                assumptions,
                today
            )
            : new Memo(
                Lead(today, needs, currency),
                [.. Reasons(forecast, needs)],
                ForecastSection.Limits(forecast),
                alternatives,
                assumptions,
                today
            );
    }

    private static string Lead(CaseResult today, Requirements needs, string currency)
    {
        Forecast forecast = today.Forecast!;
        if (forecast.FirstFailure is not { } first)
        {
            return "Keep the present system, at no further cost: "
                + $"it should last for the next {Figure.Count(forecast.Months[^1].Month, "month")}.";
        }

        string action = first.Cause switch
        {
            FailureCause.Space => "Add storage",
            FailureCause.Wear => "Replace the drives",
            FailureCause.Memory => "Add memory",
            _ => "Move to a faster system",
        };
        string cost =
            first.Cause == FailureCause.Wear && today.Case.Spec.DeviceCost(needs.Period) is { } price
                ? $"at about {Memo.Number(price)} {currency} for the same kind"
                : "at a cost that has yet to be worked out";
        return $"{action} {(first.Month == 0 ? "now" : $"before {When(first.Month, needs)}")}, {cost}.";
    }

    private static IEnumerable<string> Reasons(Forecast forecast, Requirements needs)
    {
        if (forecast.FirstFailure is { } first)
        {
            yield return first.Month == 0 ? $"Already, {Event(first.Cause)}." : $"That is when {Event(first.Cause)}.";
        }

        if (forecast.Earliest is { } earliest && earliest.Month < (forecast.FirstFailure?.Month ?? int.MaxValue))
        {
            string when = earliest.Month == 0 ? "already" : $"by {When(earliest.Month, needs)}";
            string what = earliest.Cause == forecast.FirstFailure?.Cause ? "that happens" : Event(earliest.Cause);
            yield return $"If the estimates are too hopeful, {what} {when}.";
        }

        if (forecast.Knee is { } knee)
        {
            yield return $"From {When(knee, needs)}, the data in daily use no longer fits in memory, "
                + "and requests slow down.";
        }
    }

    private static string Outlook(Forecast forecast, Requirements needs) =>
        forecast switch
        {
            { Months.Count: 0 } => "It could not be modelled.",
            { FirstFailure: null } => "It lasts throughout.",
            { FirstFailure: { Month: 0 } first } => $"From the start, {Event(first.Cause)}.",
            { FirstFailure: var first } => $"In {When(first.Month, needs)}, {Event(first.Cause)}.",
        };

    private static string When(int month, Requirements needs) =>
        CalendarMonth.Name(needs, month) ?? $"month {month} from now";

    private static string Event(FailureCause cause) =>
        cause switch
        {
            FailureCause.Space => "the storage is too full",
            FailureCause.Wear => "the drives are worn out",
            FailureCause.Latency => "answers are too slow",
            FailureCause.Overload => "the system cannot keep up with its traffic",
            _ => "memory runs out",
        };
}
