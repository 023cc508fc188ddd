using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Host;

namespace IndexSim.Studies;

/// <summary>
/// One expectation, set beside one result. <paramref name="Simulated"/> is null if the result lacks the metric.
/// </summary>
public sealed record Check(Expectation Expectation, CaseResult Result, double? Simulated)
{
    public Outcome Outcome
    {
        get
        {
            bool holds = Simulated is { } figure && Expectation.HoldsFor(figure);
            if (Expectation.Band is { } band)
            {
                bool isInBand = Simulated is { } missed && band.Contains(missed);
                return isInBand && !holds ? Outcome.KnownMiss : Outcome.Failed;
            }

            if (holds)
            {
                return Outcome.Held;
            }

            return Expectation.KnownMiss is null ? Outcome.Failed : Outcome.KnownMiss;
        }
    }

    /// <summary>The signed error as a share of the expected value; null for a range.</summary>
    public double? Error => Expectation.Value > 0 ? (Simulated / Expectation.Value) - 1 : null;

    /// <summary>Why there is no figure, if there is none.</summary>
    public string? Absence => Simulated is null ? WhyAbsent() : null;

    internal static List<Check> All(StudyResult study, Func<Expectation, bool> isWanted)
    {
        List<Check> checks = [];
        foreach (IGrouping<int, CaseResult> point in study.Results.GroupBy(result => result.Case.Point))
        {
            Scenario scenario = study.Study.Points[point.Key];
            foreach (Expectation expected in scenario.Expect.Where(isWanted))
            {
                IEnumerable<CaseResult> selected = point.Where(result => Selects(expected, result, scenario));
                checks.AddRange(
                    selected.Select(result => new Check(expected, result, Figure(expected, result, point)))
                );
            }
        }

        return checks;
    }

    private static bool Selects(Expectation expected, CaseResult result, Scenario scenario)
    {
        bool isPhase = result.Phase.Phase == (expected.Phase ?? scenario.Phases[^1].Name);
        bool isDevice = expected.Device is null || result.Case.Device == expected.Device;
        bool isEngine = expected.Engine is null
            ? result.Case.Engine != expected.Over
            : result.Case.Engine == expected.Engine;
        CaseSpec spec = result.Case.Spec;
        bool isCache = expected.Cache is null || expected.Cache == spec.Host.CacheFor(spec.Engine, spec.Data);
        return isPhase && isDevice && isEngine && isCache;
    }

    private static double? Figure(Expectation expected, CaseResult result, IEnumerable<CaseResult> point)
    {
        double? figure = result[expected.Metric!] ?? (IsUnusedCause(expected.Metric!, result) ? 0 : null);
        if (expected.Over is not null || expected.OverPhase is not null)
        {
            string engine = expected.Over ?? result.Case.Engine;
            string phase = expected.OverPhase ?? result.Phase.Phase;
            CaseResult? baseline = point.FirstOrDefault(other =>
                other.Case.Engine == engine && other.Case.Device == result.Case.Device && other.Phase.Phase == phase
            );
            figure /= baseline?[expected.Metric!];
        }

        return figure is { } number && double.IsFinite(number) ? number : null;
    }

    // A result lists only the causes for which something was written.
    private static bool IsUnusedCause(string metric, CaseResult result) =>
        result.IsFinished
        && Enum.GetNames<Cause>().Any(cause => Metric.WrittenPerOp[Names.Camel(cause)].Name == metric);

    private string WhyAbsent()
    {
        string name = Expectation.Metric!;
        if (!Result.IsFinished)
        {
            return Result.Warnings[^1];
        }

        if (Result[name] is not null)
        {
            return $"{Expectation.Over ?? Expectation.OverPhase} has no figure to divide by.";
        }

        // The result's own names come first, since they include its families' members and a plug-in's metrics.
        string? nearest = Spelling.Nearest(name, Result.Phase.Metrics.Keys);
        if (nearest is null && Metric.Find(name) is null)
        {
            nearest = Spelling.Nearest(name, Metric.All.Select(metric => metric.Name));
        }

        const string Missing = "The result has no such metric.";
        return nearest is null ? Missing : $"{Missing} Did you mean \"{nearest}\"?";
    }
}
