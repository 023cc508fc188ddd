using IndexSim.Core;
using IndexSim.Host;

namespace IndexSim.Studies;

/// <summary>Sets one simulated phase beside the requirements.</summary>
internal sealed class Judge(CaseSpec spec, Requirements requirements)
{
    public const string Rate = "rate";
    public const string Latency = "latencyP99";
    public const string Life = "life";
    public const string Space = "maxFull";
    public const string Memory = "memory";

    private double ScaleError => ScaleChoice.Error(spec);

    /// <summary>The first requirement that a figure is on the wrong side of, whatever its uncertainty.</summary>
    public static string? FirstMiss(IEnumerable<Finding> findings) =>
        findings
            .FirstOrDefault(finding =>
                finding.Verdict == Verdict.Fail
                || (
                    finding.Name is Rate or Life ? finding.Actual < finding.Required : finding.Actual > finding.Required
                )
            )
            ?.Name;

    /// <param name="phase">What the candidate did at the required rate.</param>
    /// <param name="saturated">What it did with no pause between operations, if that was tried.</param>
    public List<Finding> Findings(PhaseResult phase, PhaseResult? saturated = null)
    {
        double rate = requirements.Rate!.Value;
        switch (phase.Status)
        {
            case Status.OutOfSpace:
                return [new Finding(Space, requirements.MaxFull, null, 0, Verdict.Fail)];
            case Status.OutOfMemory:
                return [new Finding(Memory, spec.Host.Memory ?? 0, null, 0, Verdict.Fail)];
            case Status.Unsupported or Status.Overloaded when phase.Metrics.Count == 0:
                return [new Finding(Rate, rate, null, 0, Verdict.Fail)];
        }

        List<Finding> findings =
        [
            phase.Status == Status.Overloaded ? new Finding(Rate, rate, phase.Metrics["throughput"], 0, Verdict.Fail)
            : saturated?.Metrics.Count > 0 ? Sustained(rate, saturated)
            : new Finding(Rate, rate, rate, 0, Verdict.Pass),
        ];
        if (requirements.LatencyP99 is { } target && phase.Metrics.TryGetValue(Latency, out double p99))
        {
            // A miniature's stalls are too short, so a tail that passes among them proves nothing.
            Finding tail = AtMost(Latency, target.Seconds, p99, Error(phase, Latency));
            findings.Add(
                tail.Verdict == Verdict.Pass && ScaleError > 0 && phase.Metrics["stallShare"] > 0.001
                    ? tail with
                    {
                        Verdict = Verdict.Close,
                    }
                    : tail
            );
        }

        if (requirements.Life is { } life && Wear(life / Duration.Year, phase) is { } wear)
        {
            findings.Add(wear);
        }

        double full = phase.Metrics["fullnessPeak"];
        findings.Add(AtMost(Space, requirements.MaxFull, full, full * ScaleError));
        return findings;
    }

    private static Finding AtMost(string name, double limit, double figure, double error) =>
        new(name, limit, figure, error, Weigh(limit - figure, error));

    private static Finding AtLeast(string name, double limit, double figure, double error) =>
        new(name, limit, figure, error, Weigh(figure - limit, error));

    private static Verdict Weigh(double margin, double error) =>
        margin >= error ? Verdict.Pass
        : margin < -error ? Verdict.Fail
        : Verdict.Close;

    // In a run that is too short, the writes are still in memory or have yet to be compacted, so its life proves
    // nothing.
    private Finding? Wear(double required, PhaseResult phase)
    {
        if (!phase.Metrics.TryGetValue("lifeYears", out double years))
        {
            bool wears =
                spec.Phases[^1].Workload.Profile().Writes > 0 && spec.Device.Endurance(spec.MemberCapacity) is not null;
            return wears ? new Finding(Life, required, null, 0, Verdict.Close) : null;
        }

        Finding finding = AtLeast(Life, required, years, Error(phase, "lifeYears"));
        return finding.Verdict == Verdict.Pass && phase.Metrics.GetValueOrDefault("writeCycles", 1) < 1
            ? finding with
            {
                Verdict = Verdict.Close,
            }
            : finding;
    }

    // The required rate was seen to be sustained, so a lower figure for the most that can be is a doubt and not a
    // failure.
    private Finding Sustained(double rate, PhaseResult saturated)
    {
        Finding finding = AtLeast(Rate, rate, saturated.Metrics["throughput"], Error(saturated, "throughput"));
        return finding.Verdict == Verdict.Fail ? finding with { Verdict = Verdict.Close } : finding;
    }

    private double Error(PhaseResult phase, string metric) =>
        phase.Confidence.GetValueOrDefault(metric) + (phase.Metrics[metric] * ScaleError);
}
