using IndexSim.Reports.Documents;
using IndexSim.Studies;

namespace IndexSim.Reports.Memos;

/// <summary>What the requirements assume and ask for, as sentences of a memo.</summary>
internal static class Demand
{
    public static string Growth(Requirements needs)
    {
        static string Yearly(double growth) => growth > 0 ? $"grow by {Figure.Percent(growth)} a year" : "stay level";
        return needs.Plan.Count > 0
            ? "The data and the traffic are taken to follow the plan that was supplied."
            : $"The data is taken to {Yearly(needs.Growth)}, and the traffic to {Yearly(needs.RateGrowth)}.";
    }

    public static IEnumerable<string> Limits(Requirements needs)
    {
        if (needs.LatencyP99 is { } latency)
        {
            yield return "Of every 100 requests, "
                + $"99 have to be answered within {Memo.Number(latency.Seconds * 1e3, decimals: 4)} milliseconds.";
        }

        if (needs.MaxFull < 1)
        {
            yield return $"The storage may be at most {Figure.Percent(needs.MaxFull)} full.";
        }
    }
}
