using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Host;
using IndexSim.Studies.Accuracy;
using IndexSim.Studies.Planning;
using IndexSim.Studies.Running;

namespace IndexSim.Studies.Sizing;

/// <summary>One candidate's result at the required rate, and what follows from it.</summary>
internal sealed record CandidateResult(PhaseResult Phase, Assessment Assessment)
{
    /// <summary>The scale that it ran at, if that is finer than the one that was planned.</summary>
    public long? Scale { get; init; }
}

/// <summary>
/// Tries one candidate. It is loaded and aged once, run at the required rate, then run flat out to see what saturates,
/// and then at rates in between to find the highest that meets the latency target.
/// </summary>
internal sealed class CandidateRun(Case one, Scenario point, Action<string> report, CancellationToken cancellation)
{
    // The search stops once it has the highest rate to this share of the saturation rate.
    public const double Resolution = 0.04;

    // Simulated operations in a probe: a thousand or more lie beyond its p99.
    private const long FewestOperations = 100_000;

    // A longer probe is assumed to cost more time than its p99 gains in accuracy.
    private const long MostOperations = 400_000;

    private readonly Requirements _needs = point.Requirements;
    private readonly LikelyErrors _errors = new(one);
    private readonly double _rate = point.Requirements.Rate!.Value;

    /// <summary>Whether to leave out the runs that cannot change the verdict.</summary>
    public bool NeedsOnlyVerdict { get; init; }

    private CaseSpec Spec => one.Spec;

    private PhaseSpec Last => Spec.Phases[^1];

    public CandidateResult Run()
    {
        Cost cost = Bill.Of(one, point);
        if (Bounds.RuleOut(Spec, _needs) is { } ruledOut)
        {
            var bound = new Assessment([ruledOut.Finding], cost) { RuledOut = true, Limit = ruledOut.Limit };
            return new CandidateResult(ruledOut.Phase, bound);
        }

        CandidateResult result = Simulate(cost);
        if (Fidelity.Retry(point, Spec, result.Phase) is { } scale)
        {
            CandidateResult finer = new CandidateRun(CasePlanner.Rescale(one, scale), point, report, cancellation)
            {
                NeedsOnlyVerdict = NeedsOnlyVerdict,
            }.Run();
            return finer with { Scale = finer.Scale ?? scale };
        }

        return result with
        {
            Assessment = result.Assessment with { Coarse = !ScaleChoice.IsFaithful(Spec) },
        };
    }

    /// <summary>Runs the phases, and goes on for longer if the drives' life cannot be judged from the last.</summary>
    public static PhaseResult AtRequiredRate(Simulation simulation, CaseSpec spec, Requirements requirements)
    {
        PhaseResult phase = simulation.RunThrough(spec.Phases);
        bool judgesLife = requirements.Life is not null && RequirementCheck.Wears(spec);
        return judgesLife && Lengthening.ForLife.After(phase, spec) is { } longer ? simulation.Run(longer) : phase;
    }

    private CandidateResult Simulate(Cost cost)
    {
        var simulation = new Simulation(Spec, report, cancellation);
        PhaseResult phase = _errors.AddTo(AtRequiredRate(simulation, Spec, _needs));
        if (phase.Metrics.Count == 0)
        {
            return new CandidateResult(phase, new Assessment(new RequirementCheck(Spec, _needs).Findings(phase), cost));
        }

        double? meanWear = MeanWear(phase);
        var check = new RequirementCheck(Spec, _needs) { MeanWear = meanWear ?? 1 };
        if (NeedsOnlyVerdict && new Assessment(check.Findings(phase), cost) is { Verdict: not Verdict.Pass } missed)
        {
            return new CandidateResult(phase, missed);
        }

        // An overloaded candidate has been running flat out already.
        PhaseResult saturated = phase.Status == Status.Overloaded ? phase : _errors.AddTo(simulation.Run(Probe(null)));
        if (NeedsOnlyVerdict)
        {
            return new CandidateResult(phase, new Assessment(check.Findings(phase, saturated), cost));
        }

        double highest = Highest(simulation, phase, saturated[Metric.Throughput] ?? _rate);
        var assessment = new Assessment(check.Findings(phase, saturated), cost)
        {
            MeanWear = meanWear,
            MaxRate = highest,
            Limit = saturated.Bottleneck ?? Names.Dashed(saturated.Status),
        };
        return new CandidateResult(phase, WithHeadroom(assessment, highest, saturated));
    }

    // An operation wears a fuller drive more, so today's data is simulated too.
    private double? MeanWear(PhaseResult peak)
    {
        Growth growth = point.Growth!;
        bool hasMoreRows = growth.RowsAt(0) < growth.MostRows;
        bool varies = hasMoreRows || growth.Turns.Append(0).Append(growth.End).Min(growth.RateAt) < growth.MostRate;
        if (!varies || _needs.Life is null || peak.Status != Status.Ok || DriveLife.WhenNew(peak) is not { } years)
        {
            return null;
        }

        Sample last = new(growth.End, one, peak);
        var months = new MonthRunner(one, point, report, cancellation);
        Sample[] samples = hasMoreRows ? [months.At(0), last] : [last];
        return new History(growth, samples).Wear(0, growth.End) / (growth.End / (12 * years));
    }

    private bool Meets(PhaseResult phase)
    {
        bool isTooSlow = phase[Metric.LatencyP99] > _needs.LatencyP99?.Seconds;
        return phase.Status == Status.Ok && !isTooSlow;
    }

    // Flat out, background work has to be given time to fall behind, so that probe is longer and its warm-up automatic.
    private PhaseSpec Probe(double? rate)
    {
        long rows = Spec.Scale.Shrink(Spec.Data.Rows);
        long calls = Math.Clamp(rows / 8, FewestOperations, MostOperations);
        long operations = (long)(calls / Last.Workload.Profile().Effort) * Spec.Scale.Factor;
        WorkloadSettings workload = Last.Workload with { Rate = rate };
        int lengths = (int)Math.Clamp(Spec.Scale == Scale.Full ? 4 : 2 * rows / calls, 1, 4);
        return rate is null
            ? new PhaseSpec("flat out", workload, null, lengths * operations, null)
            : new PhaseSpec($"at {rate:N0} a second", workload, operations / 2, operations, null);
    }

    private double Highest(Simulation simulation, PhaseResult required, double saturation)
    {
        if (_needs.LatencyP99 is null)
        {
            return Meets(required) ? Math.Max(saturation, _rate) : saturation;
        }

        bool meetsRequired = Meets(required);
        double low = meetsRequired ? _rate : 0;
        double high = meetsRequired ? saturation : Math.Min(_rate, saturation);
        int steps = (int)Math.Ceiling((high - low) / (Resolution * high));
        double RateAt(int step) => low + (step * (high - low) / Math.Max(1, steps));

        // Assumed: a p99 this many times inside its limit usually holds until saturation. It only orders the probes.
        const double FarInside = 10;
        bool isFarInside = FarInside * required[Metric.LatencyP99] < _needs.LatencyP99.Value.Seconds;
        int Guess(int from, int to) => isFarInside && to == steps ? to - 1 : (from + to) / 2;
        int failing = Bisection.First(0, steps, step => !Meets(simulation.Run(Probe(RateAt(step)))), Guess);
        return RateAt(Math.Max(0, failing - 1));
    }

    // Wear is taken to rise in step with the rate.
    private Assessment WithHeadroom(Assessment assessment, double highest, PhaseResult saturated)
    {
        if (assessment.Verdict == Verdict.Fail || saturated.Status == Status.Overloaded)
        {
            return assessment;
        }

        Finding? life = assessment.Findings.FirstOrDefault(finding => finding.Name == RequirementNames.Life);
        double byWear = life?.Actual is { } years ? _rate * years / life.Required : double.PositiveInfinity;
        bool reachesSaturation = highest >= (1 - Resolution) * (saturated[Metric.Throughput] ?? 0);
        string bySpeed = reachesSaturation ? RequirementNames.Rate : RequirementNames.Latency;
        string fails = byWear < highest ? RequirementNames.Life : bySpeed;
        double limit = Math.Min(highest, byWear);
        return assessment with
        {
            Headroom = (limit / _rate) - 1,
            Flips = [new Flip(GrowthNames.Rate, _rate, limit, fails)],
        };
    }
}
