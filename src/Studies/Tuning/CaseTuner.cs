using IndexSim.Core.Metrics;
using IndexSim.Host;
using IndexSim.Models;
using IndexSim.Studies.Running;

namespace IndexSim.Studies.Tuning;

/// <summary>Today's run in full, at this scale, and what to change.</summary>
internal sealed record Tuning(long Scale, PhaseResult Today, Tuned Tuned);

/// <summary>Tunes one case: searches with drafts, drops what does not matter, and confirms the rest in full.</summary>
internal sealed class CaseTuner(Rig rig, RunOptions options, Action<string> report)
{
    // Each family adds a dozen drafts, so only the busiest get options of their own.
    private const int MostFamilies = 3;

    // They take about a minute on two cores. A system whose runs in full are slow gets half as many.
    private const int MostDrafts = 80;

    // The setups that are run in full before the search gives up.
    private const int MostFinalists = 4;

    // With no more entries and calls than these, a run in full takes seconds, and each change can be judged by one.
    private const double FewEntries = 600_000;
    private const double FewCalls = 1e6;

    /// <param name="otherShapes">The same case in a fitted scenario's other shapes of skew.</param>
    public Tuning Run(IReadOnlyList<Rig> otherShapes)
    {
        Bench drafts = DraftBench();
        Concerns concerns = drafts.Today.Meets ? ConcernsOf(rig.Goal.Metric) : Concerns.All;
        var panel = new Panel(rig, drafts.Memory, concerns);
        IReadOnlyList<Trial> path = Search(drafts, panel);

        report("confirming the best on another seed");
        CaseSpec best = path[^1].Case.Spec with { Phases = rig.Today.Spec.Phases };
        Fidelity full = Fidelity.Full(rig.Point, rig.Today.Spec, best);
        bool isQuick = IsQuick(full);
        var judge = new Bench(rig, isQuick ? full : drafts.Fidelity with { SeedOffset = 0 }, options, path[^1].Setup);
        var pruning = new Pruning(judge, panel);
        Pruned first = pruning.Of(path[^1].Setup);
        Bench finals = isQuick ? judge : new Bench(rig, full, options, first.Whole.Setup);
        Pruned chosen = Confirmed(first, path, pruning, finals);

        Setup setup = chosen.Whole.Setup;
        Tuned answer = Answer(chosen, finals, panel) with
        {
            Drafts = drafts.Runs,
            ChangesAreRough = !isQuick && setup.Moves.Count > 1,
            InOtherShapes =
                setup.Moves.Count > 0 ? [.. otherShapes.SelectMany(shape => InShape(shape, setup, full))] : [],
        };
        return new Tuning(finals.Today.Case.Spec.Scale.Factor, finals.Today.Phase, answer);
    }

    private static IEnumerable<string> NewWarnings(Trial today, Trial tuned)
    {
        static IEnumerable<string> Of(Trial trial) => trial.Case.Warnings.Concat(trial.Phase.Warnings);
        return Of(tuned).Except(Of(today)).Select(warning => $"With the new options: {warning}");
    }

    private static Concerns ConcernsOf(string metric)
    {
        bool IsAny(params Metric[] metrics) => metrics.Any(one => one.Name == metric);
        if (IsAny(Metric.WriteAmp, Metric.WalAmp, Metric.BytesWrittenPerOp, Metric.TerabytesPerDay, Metric.LifeYears))
        {
            return Concerns.Writes;
        }

        if (IsAny(Metric.ReadsPerOp, Metric.DeviceReadsPerOp))
        {
            return Concerns.Reads;
        }

        return IsAny(Metric.SpaceAmp, Metric.DatabaseSize) ? Concerns.Space : Concerns.All;
    }

    // If the best setup does not hold up in full, the ones that led to it are tried, and last of all today's.
    private static Pruned Confirmed(Pruned first, IReadOnlyList<Trial> path, Pruning pruning, Bench finals)
    {
        IEnumerable<Pruned> earlier = path.Skip(1).Reverse().Skip(1).Select(trial => pruning.Of(trial.Setup));
        Pruned nearest = new(finals.Today, []);
        foreach (Pruned finalist in earlier.Prepend(first).Take(MostFinalists))
        {
            Trial confirmed = finals.Try(finalist.Whole.Setup);
            if (confirmed.Beats(finals.Try(nearest.Whole.Setup)))
            {
                nearest = finalist;
                if (confirmed.Meets || !finalist.Whole.Meets)
                {
                    break;
                }
            }
        }

        return nearest;
    }

    private Bench DraftBench()
    {
        var drafts = new Bench(rig, Fidelity.Draft(rig.Today.Spec), options);
        while (Fidelity.Retry(rig.Point, drafts.Today.Case.Spec, drafts.Today.Phase) is { } scale)
        {
            drafts = new Bench(rig, drafts.Fidelity with { Scale = scale }, options);
        }

        return drafts;
    }

    private IReadOnlyList<Trial> Search(Bench drafts, Panel panel)
    {
        bool hasSeveralTrees = CaseSize.Indexes(rig.Today.Spec) > 1;
        IReadOnlyList<Knob> knobs = panel.Knobs(hasSeveralTrees ? Families(drafts.Today).Take(MostFamilies) : []);
        var climb = new Climb(drafts, panel, knobs, best => Report(drafts, best))
        {
            MostRuns = IsQuick(Fidelity.Full(rig.Point, rig.Today.Spec)) ? MostDrafts : MostDrafts / 2,
        };
        return climb.Run();
    }

    private Tuned Answer(Pruned chosen, Bench finals, Panel panel)
    {
        Setup setup = chosen.Whole.Setup;
        Trial today = finals.Today;
        Trial tuned = finals.Try(setup);
        Diagnosis diagnosis = Diagnosis.Of(today.Case.Spec, today.Phase);
        bool hasDials = rig.Dials.Count > 0;

        // A single change gains what the runs in full say.
        Pruned eachChange = setup.Moves.Count == 1 ? new Pruned(tuned, [today]) : chosen;
        return new Tuned(rig.Changed(setup), today.Value, tuned.Value, tuned.Findings, diagnosis)
        {
            Meets = tuned.Meets && tuned.Value is not null,
            MissedToday = [.. today.Findings.Where(finding => finding.IsMiss)],
            Changes = [.. new Comparison(rig.Goal).Changes(eachChange, panel)],
            Effects = [.. Comparison.Effects(today, tuned)],
            File = hasDials ? rig.File.Name : null,
            Lines = setup.Moves.Count > 0 ? [.. rig.File.Lines(rig.Options, setup.Edits, Families(today))] : [],
            Coarse = !ScaleChoice.IsFaithful(today.Case.Spec) || !ScaleChoice.IsFaithful(tuned.Case.Spec),
            Notes = hasDials
                ? [.. panel.Notes(), .. NewWarnings(today, tuned)]
                : ["This engine has no options to tune."],
        };
    }

    private bool IsQuick(Fidelity full) =>
        rig.Today.Spec.Data.Entries / full.Scale <= FewEntries
        && CaseSize.Effort(rig.Today.Spec) / full.Scale <= FewCalls;

    // From the busiest down. Giving a MyRocks table a family of its own would be a change of schema.
    private static string[] Families(Trial today)
    {
        if (today.Case.Spec.Engine is not LsmEngineSettings engine)
        {
            return [];
        }

        IEnumerable<string> tables = Diagnosis.TablesOf(today.Case.Spec, today.Phase).Select(table => table.Name);
        return
        [
            .. tables
                .Where(table => !engine.SharedFamilies || engine.Families.ContainsKey(table))
                .Union(engine.Families.Keys)
                .Except([Options.MyRocksVocabulary.DefaultFamily]),
        ];
    }

    private Effect[] InShape(Rig shape, Setup setup, Fidelity full)
    {
        var bench = new Bench(shape, full, options, setup);
        return (bench.Today.Value, bench.Try(setup).Value) is ({ } before, { } after)
            ? [new Effect(rig.Goal.Metric, before, after)]
            : [];
    }

    private void Report(Bench drafts, Trial best)
    {
        string soFar =
            best.Meets && best.Value / drafts.Today.Value is { } ratio && double.IsFinite(ratio)
                ? $"the best so far has {ratio:0%} of today's {rig.Goal.Metric}"
                : $"there is no figure yet to compare with today's {rig.Goal.Metric}";
        report($"{drafts.Runs} setups tried, and {soFar}");
    }
}
