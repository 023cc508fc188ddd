using IndexSim.Core;
using IndexSim.Core.Metrics;

namespace IndexSim.Host.Measuring;

/// <summary>
/// Half the widths of the main figures' 95% intervals. They join two independent kinds of chance: which operations the
/// run drew, and how the seed laid a miniature out.
/// </summary>
internal sealed class Confidence(CaseSpec spec, Recorder recorder, Diagnosis diagnosis)
{
    // 95% of a normal distribution lies within this many standard deviations.
    private const double Deviations = 1.96;

    public Dictionary<string, double> Of(IReadOnlyDictionary<string, double> metrics)
    {
        var wear = new BatchMeans(recorder.Snapshots, s => s.Stored, s => s.Time.Seconds);
        double years = Metric.LifeYears.In(metrics) ?? 0;
        (Metric Metric, double HalfWidth)[] withinRun =
        [
            .. diagnosis.Batches.Select(figure => (figure.Key, figure.Value.HalfWidth)),
            (Metric.LatencyP99, new BatchMeans(recorder.Snapshots, s => s.P99).HalfWidth),
            (Metric.LifeYears, years * wear.HalfWidth / wear.Mean),
        ];
        Dictionary<string, double> widths = [];
        foreach ((Metric metric, double halfWidth) in withinRun)
        {
            if (metric.In(metrics) is { } figure && double.IsFinite(halfWidth))
            {
                widths[metric.Name] = double.Hypot(halfWidth, LayoutShare() * PartLeftToChance(metric, figure));
            }
        }

        return widths;
    }

    // A drive programs every byte once in any layout.
    private static double PartLeftToChance(Metric metric, double figure) =>
        metric == Metric.FlashAmp ? Math.Max(0, figure - 1) : figure;

    // Which rows share a page is fixed for a whole run, so its batches cannot see that chance. A miniature is a sample
    // of the real pages, and the mean cost of n of them has a standard error of 1 / sqrt(n) of itself, if one page's
    // cost is assumed to vary by as much as its mean.
    private double LayoutShare()
    {
        double sampled = 1.0 / spec.Scale.Factor;
        double pages = Math.Max(1, sampled * spec.Data.Bytes / Size.Page);
        return Math.Min(1, Deviations * Math.Sqrt((1 - sampled) / pages));
    }
}
