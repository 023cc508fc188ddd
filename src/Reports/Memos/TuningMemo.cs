using IndexSim.Core.Metrics;
using IndexSim.Reports.Documents;
using IndexSim.Reports.Html;
using IndexSim.Reports.Html.Charts;
using IndexSim.Reports.Views;
using IndexSim.Studies;
using IndexSim.Studies.Tuning;

namespace IndexSim.Reports.Memos;

/// <summary>Whether to change a database's settings, for the case that does best.</summary>
internal sealed class TuningMemo(StudyResult study, CaseResult subject)
{
    // Assumed: a figure that changes by less than this share is of no interest to whoever signs.
    private const double Noticeable = 0.1;

    private static readonly Dictionary<string, string> PlainNames = new()
    {
        [Goal.Cost] = "the cost of the hardware in use",
        [Effect.Memory] = "memory in use",
        [Metric.Throughput.Name] = "requests served",
        [Metric.LatencyMean.Name] = "the average answer's time",
        [Metric.LatencyP50.Name] = "the usual answer's time",
        [Metric.LatencyP99.Name] = "a slow answer's time",
        [Metric.LatencyP999.Name] = "a very slow answer's time",
        [Metric.StallShare.Name] = "the time for which writes are held back",
        [Metric.CpuPerOp.Name] = "processor time",
        [Metric.ReadsPerOp.Name] = "reads from storage",
        [Metric.DeviceReadsPerOp.Name] = "reads from storage",
        [Metric.BytesReadPerOp.Name] = "data read",
        [Metric.BytesWrittenPerOp.Name] = "data written",
        [Metric.TerabytesPerDay.Name] = "data written",
        [Metric.WriteAmp.Name] = "data written to the tables",
        [Metric.TotalWriteAmp.Name] = "wear on the drives",
        [Metric.LifeYears.Name] = "the drives' life",
        [Metric.SpaceAmp.Name] = "the data's size",
        [Metric.DiskSizePeak.Name] = "storage needed",
    };

    private readonly Tuned _tuned = subject.Tuned!;
    private readonly Goal _goal = study.Study.Goal!;

    public static Memo Of(StudyResult study) => new TuningMemo(study, study.BestTuned!).Write();

    private static string Plain(string metric) =>
        PlainNames.GetValueOrDefault(metric) ?? Metric.Find(metric)?.Title ?? metric;

    private static string By(double? before, double? after) =>
        before > 0 && after / before is { } ratio
            ? $"{(ratio < 1 ? "down" : "up")} by {Figure.Percent(Math.Abs(ratio - 1))}"
            : (before is null ? "to a working level" : "up from nothing");

    private Memo Write()
    {
        Requirements needs = study.Study.Points[subject.Case.Point].Requirements;
        (string Name, string WhyNot)[] others = [.. Alternatives().Take(Memo.MostAlternatives)];
        string[] assumptions =
        [
            "The data, the traffic and the mix of reads and writes are taken to stay as they are today.",
            .. Demand.Limits(needs),
            .. _tuned.Changes.Select(change => change.Risk ?? change.Caution).OfType<string>().Distinct().Take(4),
        ];
        Sheet table = Columns.Table(others, new("Alternative", one => one.Name), new("Why not", one => one.WhyNot));
        return new Memo(Lead(), [.. Reasons()], Chart(), table, assumptions, subject);
    }

    private string Lead()
    {
        if (!_tuned.Meets)
        {
            return "Plan to buy hardware, at a cost that has yet to be worked out: "
                + "no settings were found that will do.";
        }

        return _tuned.Changes.Count == 0
            ? $"Keep the present settings, at no cost: no others clearly improve {Plain(_goal.Metric)}."
            : $"Change {Figure.Count(_tuned.Changes.Count, "setting")} of {Memo.Name(subject.Case.Engine)}, "
                + $"with nothing to buy, to bring {Plain(_goal.Metric)} {By(_tuned.Before, _tuned.After)}.";
    }

    private IEnumerable<string> Reasons()
    {
        if (subject.Phase.Metrics.Count > 0 && new DiagnosisText(subject).Limit() is { } limit)
        {
            yield return limit;
        }

        if (_tuned is { Meets: true, MissedToday.Count: > 0 })
        {
            yield return "The system falls short of its requirements today, and would then meet them.";
        }

        string[] worse =
        [
            .. _tuned
                .Effects.Where(effect =>
                    effect.Metric != Metric.Throughput.Name && effect.After > (1 + Noticeable) * effect.Before
                )
                .Select(effect => $"{Plain(effect.Metric)} goes {By(effect.Before, effect.After)}"),
        ];
        if (worse.Length > 0)
        {
            yield return $"In return, {Labels.List(worse, "and")}.";
        }

        if (_tuned.Changes.Any(change => change.Risk is not null))
        {
            yield return "With these settings, a crash can lose data.";
        }
    }

    private IEnumerable<(string Name, string WhyNot)> Alternatives()
    {
        if (_tuned is { Meets: true, Changes.Count: > 0 })
        {
            yield return (
                "Change nothing",
                _tuned.MissedToday.Count > 0 ? "It falls short of the requirements." : "It gains nothing."
            );
        }

        foreach (CaseResult other in study.Results.Where(other => !ReferenceEquals(other, subject)))
        {
            yield return (
                Memo.Name(ResultLabels.Of(study, other)),
                other.Tuned!.Meets
                    ? $"At its best, it puts {Plain(_goal.Metric)} {By(_tuned.After, other.Tuned.After)}."
                    : "It falls short of the requirements."
            );
        }

        if (!_goal.RisksDurability)
        {
            yield return ("Accept that a crash loses data", "It was not tried, since nobody agreed to that risk.");
        }
    }

    private Chart? Chart()
    {
        Effect[] goal = _tuned is { Before: { } before, After: { } after } ? [new(_goal.Metric, before, after)] : [];
        Effect[] shown =
        [
            .. goal.Concat(_tuned.Effects)
                .Where(effect => effect.Before > 0 && Math.Abs((effect.After / effect.Before) - 1) > Noticeable)
                .DistinctBy(effect => Plain(effect.Metric))
                .Take(6),
        ];
        if (shown.Length == 0)
        {
            return null;
        }

        var percent = new Dimension(MetricUnit.Share, ("%", 0.01));
        double?[] shares = [.. shown.Select(effect => (double?)(effect.After / effect.Before))];
        string[] rows = [.. shown.Select(effect => Plain(effect.Metric))];
        return RowChart.Panels(
            "With the new settings",
            rows,
            [new RowSeries("Share of today's", percent, shares)],
            Plot.Half
        );
    }
}
