using System.Collections.Concurrent;
using IndexSim.Core.Metrics;
using IndexSim.Host;
using IndexSim.Studies.Accuracy;
using IndexSim.Studies.Running;
using IndexSim.Studies.Scenarios;
using IndexSim.Studies.Sizing;

namespace IndexSim.Studies.Tuning;

/// <summary>
/// Simulates setups of one case, all at one scale and with one seed, and judges them against today's.
/// </summary>
internal sealed class Bench
{
    // No difference between two logarithms of a figure comes near this.
    private const double LossOfMiss = 1000;

    private readonly ConcurrentDictionary<string, PhaseResult> _done = [];
    private readonly Rig _rig;
    private readonly RunOptions _options;
    private readonly UsageCost? _cost;
    private readonly long? _operations;

    /// <param name="rig">The case.</param>
    /// <param name="fidelity">How its runs are cut down.</param>
    /// <param name="options">The threads that it may use, and the journal.</param>
    /// <param name="alongside">Setups to simulate at the same time as today's.</param>
    public Bench(Rig rig, Fidelity fidelity, RunOptions options, params IReadOnlyList<Setup> alongside)
    {
        _rig = rig;
        Fidelity = fidelity;
        _options = options;
        Case today = Planned(Setup.Today) ?? rig.Today;
        _cost = rig.Goal.Metric == Goal.Cost ? new UsageCost(rig.Point, today.Spec.DeviceParts()) : null;

        // An automatic length follows the options, and a database that grows would gain from a shorter run.
        bool needsOneLength =
            today.Spec.Phases[^1] is { Operations: null, Duration: null } last && last.Workload.Profile().Inserts > 0;
        Simulate([today, .. needsOneLength ? [] : alongside.Select(Planned).OfType<Case>()]);
        _operations = needsOneLength ? (long?)_done[KeyOf(today)][Metric.OperationCount] : null;

        Memory = new MemoryLimit(today.Spec, _done[KeyOf(today)]);
        Trial measured = Judged(Setup.Today, today);
        Today = measured with { Loss = LossOf(measured, measured) };
    }

    public Fidelity Fidelity { get; }

    public Trial Today { get; }

    public MemoryLimit Memory { get; }

    /// <summary>The simulations so far.</summary>
    public int Runs => _done.Count;

    public Trial Try(Setup setup) => Try([setup])[0];

    /// <summary>The setups are simulated side by side.</summary>
    public IReadOnlyList<Trial> Try(IReadOnlyList<Setup> setups)
    {
        Case?[] cases = [.. setups.Select(Planned)];
        Simulate(cases.OfType<Case>());
        Trial Scored(Setup setup, Case? one)
        {
            if (one is null)
            {
                return Today with { Setup = setup, Loss = double.PositiveInfinity };
            }

            Trial trial = Judged(setup, one);
            return CanBeProposed(trial) ? trial with { Loss = LossOf(trial, Today) } : trial;
        }

        return [.. setups.Zip(cases, Scored)];
    }

    private static string KeyOf(Case one) => $"{ScenarioWriter.Fingerprint(one.Spec)} tuned";

    private Case? Planned(Setup setup)
    {
        Case? one = _rig.Case(setup, Fidelity.Scale) is { } whole ? Fidelity.Cut(whole) : null;
        if (one is null || _operations is null || setup.Moves.Count == 0)
        {
            return one;
        }

        PhaseSpec asLongAsToday = one.Spec.Phases[^1] with { Operations = _operations };
        return one with { Spec = one.Spec.WithLastPhase(asLongAsToday) };
    }

    private void Simulate(IEnumerable<Case> cases)
    {
        PhaseResult Run(Case one)
        {
            var simulation = new Simulation(one.Spec, null, _options.Cancellation);
            PhaseResult phase = simulation.RunThrough(one.Spec.Phases);
            PhaseSpec? longer = Fidelity.Lengthening.After(phase, one.Spec);
            return new LikelyErrors(one).AddTo(longer is null ? phase : simulation.Run(longer));
        }

        Case[] due = [.. cases.DistinctBy(KeyOf).Where(one => !_done.ContainsKey(KeyOf(one)))];

        CaseRunner.ForEach(due, _options, one =>
            _done[KeyOf(one)] = Journal.Once(_options.Journal, $"{KeyOf(one)} {Fidelity.Lengthening}", () => Run(one))
        );
    }

    private Trial Judged(Setup setup, Case one)
    {
        PhaseResult phase = _done[KeyOf(one)];
        double? value = _cost is not null
            ? _cost.Of(one.Spec, phase)
            : Metric.Find(_rig.Goal.Metric)!.In(phase.Metrics);
        PhaseResult? flatOut = _rig.Goal.IsThroughput ? phase : null;
        return new Trial(
            setup,
            one,
            phase,
            value,
            new RequirementCheck(one.Spec, _rig.Point.Requirements).Findings(phase, flatOut)
        );
    }

    // A large memtable or log can put its writes off until a short run is over, and so seem to have saved them.
    private bool CanBeProposed(Trial trial)
    {
        const double Chance = 0.9;
        double enough = Math.Min(Fidelity.FewestCycles, Today.Phase[Metric.WriteCycles] ?? 0);
        bool isTooShort = trial.Phase[Metric.WriteCycles] < Chance * enough;
        return !isTooShort && Memory.Allows(trial.Case.Spec, trial.Phase) && HasRoom(trial.Case.Spec);
    }

    // A merge of all the data may come too seldom for a run to see it.
    private bool HasRoom(CaseSpec spec)
    {
        static double Needed(CaseSpec one) => one.Engine.SpaceNeeded(one.Data) + one.Data.OtherData.Of(one.Capacity);
        return Needed(spec) <= Math.Max(spec.Capacity, Needed(Today.Case.Spec));
    }

    private double LossOf(Trial trial, Trial today)
    {
        if (!trial.Meets)
        {
            return LossOfMiss + RequirementCheck.Shortfall(trial.Findings);
        }

        // A figure that is a thousandth of today's is as good as none.
        double floor = Math.Max(today.Value / 1000 ?? 0, 1e-30);
        double? logarithm = trial.Value is { } value ? Math.Log(value + floor) : null;
        return (_rig.Goal.Maximise ? -logarithm : logarithm) ?? double.PositiveInfinity;
    }
}
