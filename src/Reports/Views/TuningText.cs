using IndexSim.Core.Metrics;
using IndexSim.Reports.Documents;
using IndexSim.Studies;
using IndexSim.Studies.Sizing;
using IndexSim.Studies.Tuning;

namespace IndexSim.Reports.Views;

/// <summary>What tuning one case gains, in sentences.</summary>
internal sealed class TuningText(StudyResult study, CaseResult result)
{
    private readonly Goal _goal = study.Study.Goal!;
    private readonly Tuned _tuned = result.Tuned!;

    /// <summary>By how much a figure changes, as a signed share or, for a large rise, a factor.</summary>
    public static string Change(double? before, double? after) =>
        (before > 0 ? after / before : null) switch
        {
            null => before == 0 && after > 0 ? "from none" : Figure.Absent,
            >= 3 and var ratio => $"{Figure.Number(ratio, digits: 2)}x",
            var ratio => Math.Abs(ratio.Value - 1) < 0.005
                ? "0%"
                : $"{(ratio < 1 ? "-" : "+")}{Figure.Percent(Math.Abs(ratio.Value - 1))}",
        };

    public static string Title(string metric) => metric == Effect.Memory ? "memory" : metric;

    /// <summary>A figure in the unit of the metric that it is of.</summary>
    public string Value(string metric, double? value) =>
        metric switch
        {
            _ when value is null => Figure.Absent,
            Goal.Cost => $"{Figure.Number(value)} {study.Study.Points[result.Case.Point].Prices.Currency}",
            Effect.Memory => Figure.Bytes(value),
            _ => Figure.Of(Metric.Find(metric)?.Unit ?? MetricUnit.Count, value),
        };

    public IEnumerable<string> Outcome()
    {
        if (_tuned.MissedToday.Count > 0)
        {
            yield return $"Today {Misses(_tuned.MissedToday)}.";
        }

        Finding[] missed = [.. _tuned.Findings.Where(finding => finding.IsMiss)];
        if (missed.Length > 0)
        {
            string nearest = _tuned.Changes.Count > 0 ? "With the nearest that were found" : "With today's";
            yield return $"No options were found that meet the requirements. {nearest}, {Misses(missed)}.";
        }
        else if (_tuned.After is null)
        {
            yield return $"This case has no {_goal.Metric}, so there is nothing to tune for.";
        }
        else
        {
            yield return Gain();
        }

        Finding[] close = [.. _tuned.Findings.Where(finding => finding.Verdict == Verdict.Close && !finding.IsMiss)];
        if (close.Length > 0)
        {
            yield return $"The model cannot rule out that {Misses(close)}.";
        }
    }

    public IEnumerable<string> Doubts()
    {
        if (_tuned.InOtherShapes.Count > 0)
        {
            IEnumerable<string> changes = _tuned.InOtherShapes.Select(shape => Change(shape.Before, shape.After));
            yield return $"In the twin's other shapes of skew, {_goal.Metric} changes by {string.Join(", ", changes)}.";
        }

        // Assumed: errors that are smaller than this mostly cancel when two setups are compared.
        const double WideError = 0.3;
        if (
            _tuned.Changes.Count > 0
            && Metric.Find(_goal.Metric) is { } metric
            && (metric.Unit == MetricUnit.Seconds || metric.In(result.Phase.LikelyErrors) > WideError)
        )
        {
            yield return $"The model is less sure of {_goal.Metric} than of counts such as writeAmp, "
                + "so the real gain may be much smaller. Measure it before you rely on it.";
        }

        if (_tuned.ChangesAreRough)
        {
            yield return "Each change's own gain is from a smaller and shorter run than the total is, "
                + "so it is rougher.";
        }

        if (_tuned.Coarse)
        {
            yield return $"The figures rest on scale {result.Case.Spec.Scale.Factor}, "
                + "which is too coarse to be trusted. Check them with a smaller run.scale.";
        }

        foreach (string note in _tuned.Notes)
        {
            yield return note;
        }
    }

    private static string Misses(IEnumerable<Finding> findings) =>
        string.Join(" and ", findings.Select(finding => SizingText.Failure(finding.Name) + Against(finding)));

    private static string Against(Finding finding)
    {
        string unit = finding.Name switch
        {
            RequirementNames.Life => " years",
            RequirementNames.Rate => " a second",
            _ => "",
        };
        string required = SizingText.InUnitOf(finding, finding.Required);
        return finding.Actual is { } actual
            ? $" ({SizingText.InUnitOf(finding, actual)}{unit} against {required})"
            : "";
    }

    private string Gain()
    {
        string after = Value(_goal.Metric, _tuned.After);
        if (_tuned.Changes.Count == 0)
        {
            return $"Keep today's options, with which {_goal.Metric} is {after}. None of the "
                + $"{Figure.Count(_tuned.Drafts - 1, "other setup")} that were tried does clearly better.";
        }

        string changes = _tuned.Changes.Count == 1 ? "One change takes" : $"{_tuned.Changes.Count} changes take";
        string meets = _tuned.MissedToday.Count > 0 ? " The requirements are then met." : "";
        return _tuned.Before is null
            ? $"{changes} {_goal.Metric} to {after}.{meets}"
            : $"{changes} {_goal.Metric} from {Value(_goal.Metric, _tuned.Before)} to {after} "
                + $"({Change(_tuned.Before, _tuned.After)}).{meets}";
    }
}
