using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Studies.Sizing;

namespace IndexSim.Studies.Planning;

/// <summary>
/// A system's figures in any month, from the few months that were simulated. Each is first divided by what it mostly
/// follows, which is the rows or the rate, so that what is left changes slowly and can be interpolated.
/// </summary>
internal sealed class History(Growth growth, IEnumerable<Sample> samples)
{
    // A month's wear is summed over this many parts of it, which is exact to a thousandth at any likely growth.
    private const int Slices = 4;

    private readonly Sample[] _working =
    [
        .. samples.Where(one => one.Phase.Status == Status.Ok).OrderBy(one => one.Month),
    ];

    public IEnumerable<string> Resources =>
        _working
            .SelectMany(one => one.Phase.Metrics.Keys.Select(Metric.Utilisation.MemberIn))
            .OfType<string>()
            .Distinct();

    public double? Full(double month)
    {
        double Other(Sample one) =>
            (double)one.Case.Spec.Data.OtherData.Of(one.Case.Spec.Capacity) / one.Case.Spec.Capacity;
        double? perRow = At(month, one => (one.Phase[Metric.FullnessPeak] - Other(one)) / one.Case.Spec.Data.Rows);
        return At(month, one => Other(one)) + (perRow * growth.RowsAt(month));
    }

    public double? Load(string resource, double month) =>
        At(month, one => one.Phase[Metric.Utilisation[resource]] / growth.RateAt(one.Month)) * growth.RateAt(month);

    /// <summary>A figure that cannot be told past the last month in which the system was seen to work.</summary>
    public double? Seen(Metric metric, double month) =>
        _working is [.., var last] && month <= last.Month ? At(month, one => one.Phase[metric]) : null;

    /// <summary>
    /// The share of the drives' whole life that is used between two months, or null if they do not wear.
    /// </summary>
    public double? Wear(double from, double to)
    {
        int steps = (int)Math.Ceiling((to - from) * Slices);
        double length = (to - from) / Math.Max(1, steps);
        double? wear = WearInMonth(from) * 0;
        for (int i = 0; i < steps; i++)
        {
            wear += length * WearInMonth(from + ((i + 0.5) * length));
        }

        return wear;
    }

    public double LikelyError(Metric metric, double month) => At(month, one => metric.In(one.Phase.LikelyErrors)) ?? 0;

    private double? WearInMonth(double month) =>
        At(month, one => 1 / (12 * DriveLife.WhenNew(one.Phase) * one.Phase[Metric.Throughput])) * growth.RateAt(month);

    // A straight line between the samples on either side, and level beyond the last.
    private double? At(double month, Func<Sample, double?> figure)
    {
        Sample? before = Array.FindLast(_working, one => one.Month <= month && figure(one) is not null);
        Sample? after = Array.Find(_working, one => one.Month > month && figure(one) is not null);
        if (before is null || after is null)
        {
            return (before ?? after) is { } only ? figure(only) : null;
        }

        double share = (month - before.Month) / (after.Month - before.Month);
        return ((1 - share) * figure(before)) + (share * figure(after));
    }
}
