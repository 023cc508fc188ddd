using IndexSim.Core;
using IndexSim.Host;

namespace IndexSim.Studies;

/// <summary>One candidate's result at the required rate, and what follows from it.</summary>
internal sealed record TrialResult(PhaseResult Phase, Assessment Assessment);

/// <summary>
/// Tries one candidate. It is loaded and aged once, run at the required rate, then run flat out to see what saturates,
/// and then at rates in between to find the highest that meets the latency target.
/// </summary>
internal sealed class Trial(
    CaseSpec spec,
    Requirements requirements,
    Prices prices,
    Action<string> report,
    CancellationToken cancellation
)
{
    // The search stops once it has the highest rate to this share of the saturation rate.
    public const double Resolution = 0.04;

    // Simulated operations in a probe: a thousand or more lie beyond its p99.
    private const long FewestOperations = 100_000;
    private const long MostOperations = 400_000;

    private readonly Judge _judge = new(spec, requirements);
    private readonly double _rate = requirements.Rate!.Value;

    private PhaseSpec Last => spec.Phases[^1];

    public TrialResult Run()
    {
        var cost = new Cost(
            prices.Server,
            prices.Core * spec.Host.Cores,
            prices.MemoryPerGiB * (spec.Host.Memory ?? spec.Host.CacheFor(spec.Engine, spec.Data)) / Size.GiB,
            spec.DeviceCost(requirements.Period)
        );
        if (Bounds.RuleOut(spec, requirements) is var (unsimulated, finding, resource))
        {
            return new TrialResult(unsimulated, new Assessment([finding], cost) { RuledOut = true, Limit = resource });
        }

        var simulation = new Simulation(spec, report, cancellation);
        PhaseResult phase = spec.Phases.Select(simulation.Run).ToList()[^1];
        if (phase.Metrics.Count == 0)
        {
            return new TrialResult(phase, new Assessment(_judge.Findings(phase), cost));
        }

        // An overloaded candidate has been running flat out already.
        PhaseResult saturated = phase.Status == Status.Overloaded ? phase : simulation.Run(Probe(null));
        double highest = Highest(simulation, phase, saturated.Metrics.GetValueOrDefault("throughput", _rate));
        var assessment = new Assessment(_judge.Findings(phase, saturated), cost)
        {
            MaxRate = highest,
            Limit = saturated.Bottleneck ?? Names.Dashed(saturated.Status),
        };
        return new TrialResult(phase, WithHeadroom(assessment, highest, saturated));
    }

    private bool Meets(PhaseResult phase) =>
        phase.Status == Status.Ok
        && !(phase.Metrics.GetValueOrDefault(Judge.Latency) > requirements.LatencyP99?.Seconds);

    // Flat out, background work has to be given time to fall behind, so that probe is longer and its warm-up automatic.
    private PhaseSpec Probe(double? rate)
    {
        long operations =
            (long)(
                Math.Clamp(spec.Scale.Shrink(spec.Data.Rows) / 8, FewestOperations, MostOperations)
                / Last.Workload.Profile().Effort
            ) * spec.Scale.Factor;
        return rate is null
            ? new PhaseSpec("flat out", Last.Workload with { Rate = null }, null, 4 * operations, null)
            : new PhaseSpec(
                $"at {rate:N0} a second",
                Last.Workload with
                {
                    Rate = rate,
                },
                operations / 2,
                operations,
                null
            );
    }

    private double Highest(Simulation simulation, PhaseResult required, double saturation)
    {
        if (requirements.LatencyP99 is null)
        {
            return Meets(required) ? Math.Max(saturation, _rate) : saturation;
        }

        (double low, double high) = Meets(required) ? (_rate, saturation) : (0, Math.Min(_rate, saturation));
        for (double precision = Resolution * high; high - low > precision; )
        {
            double middle = (low + high) / 2;
            (low, high) = Meets(simulation.Run(Probe(middle))) ? (middle, high) : (low, middle);
        }

        return low;
    }

    // Wear is taken to rise in step with the rate.
    private Assessment WithHeadroom(Assessment assessment, double highest, PhaseResult saturated)
    {
        double byWear = assessment.Findings.FirstOrDefault(finding => finding.Name == Judge.Life)
            is { Actual: { } years } life
            ? _rate * years / life.Required
            : double.PositiveInfinity;
        string fails =
            byWear < highest ? Judge.Life
            : highest >= (1 - Resolution) * saturated.Metrics.GetValueOrDefault("throughput") ? Judge.Rate
            : Judge.Latency;
        double limit = Math.Min(highest, byWear);
        return assessment.Verdict == Verdict.Fail
            ? assessment
            : assessment with
            {
                Headroom = (limit / _rate) - 1,
                Flips = [new Flip("rate", _rate, limit, fails)],
            };
    }
}
