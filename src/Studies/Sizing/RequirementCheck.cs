using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Core.Stores;
using IndexSim.Host;
using IndexSim.Studies.Running;
using static IndexSim.Studies.Sizing.RequirementNames;

namespace IndexSim.Studies.Sizing;

/// <summary>
/// Sets one simulated phase beside the requirements. A figure is close if its likely error reaches across its limit.
/// </summary>
internal sealed class RequirementCheck(CaseSpec spec, Requirements requirements)
{
    // A share of time in stalls below which they are assumed not to reach the p99.
    private const double NegligibleStalls = 0.001;

    /// <summary>The mean wear over the period, as a share of the phase's.</summary>
    public double MeanWear { get; init; } = 1;

    private double ScaleError { get; } = ScaleChoice.Error(spec);

    /// <summary>The first requirement that a figure is on the wrong side of, whatever its uncertainty.</summary>
    public static string? FirstMiss(IEnumerable<Finding> findings) =>
        findings.FirstOrDefault(finding => finding.IsMiss)?.Name;

    /// <summary>How far the figures are on the wrong side of their limits, as a sum of logarithms.</summary>
    public static double Shortfall(IEnumerable<Finding> findings)
    {
        // A case that stopped is further off than any that has figures.
        const double OfStop = 100;
        return findings
            .Where(finding => finding.IsMiss)
            .Sum(miss => miss.Actual > 0 ? Math.Abs(Math.Log(miss.Actual.Value / miss.Required)) : OfStop);
    }

    /// <summary>Whether the last phase writes to drives that have a rated endurance.</summary>
    public static bool Wears(CaseSpec spec) =>
        spec.Phases[^1].Workload.Profile().Writes > 0 && spec.Device.Endurance(spec.MemberCapacity) is not null;

    /// <param name="phase">What the candidate did at the required rate.</param>
    /// <param name="saturated">What it did with no pause between operations, if that was tried.</param>
    public List<Finding> Findings(PhaseResult phase, PhaseResult? saturated = null)
    {
        double? rate = requirements.Rate;
        switch (phase.Status)
        {
            case Status.OutOfSpace:
                return [new Finding(Space, requirements.MaxFull, null, 0, Verdict.Fail)];
            case Status.OutOfMemory:
                return [new Finding(Memory, spec.Host.Memory ?? 0, null, 0, Verdict.Fail)];
            case Status.Unsupported or Status.Overloaded when phase.Metrics.Count == 0:
                return [new Finding(Rate, rate ?? 0, null, 0, Verdict.Fail)];
        }

        List<Finding> findings = rate is null ? [] : [Throughput(rate.Value, phase, saturated)];
        if (requirements.LatencyP99 is { } target && phase[Metric.LatencyP99] is { } p99)
        {
            findings.Add(Tail(target, p99, phase));
        }

        if (requirements.Life is { } life && Wear(life / Duration.Year, phase) is { } wear)
        {
            findings.Add(wear);
        }

        double full = phase[Metric.FullnessPeak]!.Value;
        findings.Add(AtMost(Space, requirements.MaxFull, full, LikelyError(phase, Metric.SpaceAmp)));
        if (requirements.MaxSpaceAmp is { } most && phase[Metric.SpaceAmp] is { } spaceAmp)
        {
            findings.Add(AtMost(SpaceAmp, most, spaceAmp, LikelyError(phase, Metric.SpaceAmp)));
        }

        return findings;
    }

    private static double LikelyError(PhaseResult phase, Metric metric) => metric.In(phase.LikelyErrors) ?? 0;

    // The real figure may be 1 + error times larger or smaller. The side towards the limit is what counts.
    private static double Reach(double figure, double limit, double error) =>
        limit > figure ? figure * error : figure - (figure / (1 + error));

    private static Finding AtMost(string name, double limit, double figure, double error)
    {
        double reach = Reach(figure, limit, error);
        return new(name, limit, figure, reach, VerdictFor(limit - figure, reach));
    }

    private static Finding AtLeast(string name, double limit, double figure, double error)
    {
        double reach = Reach(figure, limit, error);
        return new(name, limit, figure, reach, VerdictFor(figure - limit, reach));
    }

    private static Verdict VerdictFor(double margin, double error)
    {
        if (margin >= error)
        {
            return Verdict.Pass;
        }

        return margin < -error ? Verdict.Fail : Verdict.Close;
    }

    private static Finding Throughput(double rate, PhaseResult phase, PhaseResult? saturated)
    {
        if (phase.Status == Status.Overloaded)
        {
            // It may be the model that is too slow, and not the candidate.
            Finding most = AtLeast(Rate, rate, phase[Metric.Throughput] ?? 0, LikelyError(phase, Metric.Throughput));
            return most.Verdict == Verdict.Pass ? most with { Verdict = Verdict.Close } : most;
        }

        return saturated?.Metrics.Count > 0
            ? Sustained(rate, saturated)
            : new Finding(Rate, rate, rate, 0, Verdict.Pass);
    }

    // A miniature's stalls are too short to tie up every client, so a tail that passes among them proves nothing.
    private Finding Tail(Duration target, double p99, PhaseResult phase)
    {
        Finding tail = AtMost(Latency, target.Seconds, p99, LikelyError(phase, Metric.LatencyP99));
        bool hasShortenedStalls = ScaleError > 0 && phase[Metric.StallShare] > NegligibleStalls;
        return tail.Verdict == Verdict.Pass && hasShortenedStalls ? tail with { Verdict = Verdict.Close } : tail;
    }

    // In a run that is too short, the writes are still in memory or have yet to be compacted, so its life proves
    // nothing.
    private Finding? Wear(double required, PhaseResult phase)
    {
        if (DriveLife.Years(phase) / MeanWear is not { } years)
        {
            return Wears(spec) ? new Finding(Life, required, null, 0, Verdict.Close) : null;
        }

        Finding finding = AtLeast(Life, required, years, ShareOfWearInDoubt(phase));
        bool isTooShort = phase[Metric.WriteCycles] < 1;
        return finding.Verdict == Verdict.Pass && isTooShort ? finding with { Verdict = Verdict.Close } : finding;
    }

    // The required rate was seen to be sustained, so a lower figure for the most that can be is a close call and not
    // a failure.
    private static Finding Sustained(double rate, PhaseResult saturated)
    {
        double most = saturated[Metric.Throughput]!.Value;
        Finding finding = AtLeast(Rate, rate, most, LikelyError(saturated, Metric.Throughput));
        return finding.Verdict == Verdict.Fail ? finding with { Verdict = Verdict.Close } : finding;
    }

    private double ShareOfWearInDoubt(PhaseResult phase)
    {
        double ofWrites = LikelyError(phase, Metric.LifeYears);
        if (!DriveLife.IsLimitedByFlash(phase))
        {
            return ofWrites;
        }

        double flashError = ScaleError > 0 ? MiniatureAccuracy.FlashError : 0;
        return ofWrites + flashError + ((Metric.FlashAmp.In(phase.Confidence) ?? 0) / phase[Metric.FlashAmp]!.Value);
    }
}
