using System.Collections.Concurrent;
using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Host;
using IndexSim.Studies.Benches;
using IndexSim.Studies.Running;
using IndexSim.Studies.Teaching;
using IndexSim.Workloads;

namespace IndexSim.Studies;

/// <summary>
/// Runs a study, adds short probes for the calls that its workload does not make, and asks each model for its formulas.
/// </summary>
public static class Explainer
{
    /// <summary>
    /// Explains the cases at the first point of the sweep. The other points only serve to find the best fanout.
    /// </summary>
    public static IReadOnlyList<Explanation> Run(Study study, RunOptions options)
    {
        var figuresByKey = new ConcurrentDictionary<string, Dictionary<string, double>>();
        PhaseResult Measure(Study _, Case one, Action<string> report)
        {
            var simulation = new Simulation(one.Spec, report, options.Cancellation);
            PhaseResult own = simulation.RunThrough(one.Spec.Phases);
            PhaseResult[] probes = one.Point == 0 ? [.. Probes(one.Spec, own).Select(simulation.Run)] : [];
            figuresByKey[study.KeyOf(one)] = ProbeFigures.Combine(own, probes);
            return own;
        }

        Dictionary<string, double> FiguresOf(CaseResult result) => figuresByKey[study.KeyOf(result.Case)];

        IEnumerable<CaseResult> ResultsOf(Case one, PhaseResult phase) => [new CaseResult(one, phase)];

        StudyResult measured = CaseRunner.Run([study], options, Measure, ResultsOf)[0];
        return
        [
            .. measured
                .Results.Where(result => result.Case.Point == 0)
                .Select(result => Explain(result, WithComparisons(result, measured, FiguresOf))),
        ];
    }

    /// <summary>
    /// A case's formulas with no simulation, and so at once. Those that time the device are not to be used.
    /// </summary>
    /// <param name="one">The case.</param>
    /// <param name="figures">Metrics to take as given, such as the device's fullness.</param>
    public static IEnumerable<Formula> Unmeasured(Case one, IReadOnlyDictionary<string, double>? figures = null) =>
        Formulas(one.Spec, figures ?? new Dictionary<string, double>(), [], streamCost: _ => 1);

    internal static IEnumerable<Formula> Formulas(
        CaseSpec spec,
        IReadOnlyDictionary<string, double> figures,
        IReadOnlyList<LevelShape> levels,
        Func<int, double> streamCost
    )
    {
        long cache = spec.Host.CacheFor(spec.Engine, spec.Data);
        var context = new FormulaContext(spec.Data, cache, figures, levels, streamCost);
        return spec.Engine.Explain(context).Concat(spec.Device.Explain(context, spec.MemberCapacity));
    }

    // A case's own figures, and those that it takes from the other cases on its device.
    private static Dictionary<string, double> WithComparisons(
        CaseResult result,
        StudyResult study,
        Func<CaseResult, Dictionary<string, double>> figuresOf
    )
    {
        Dictionary<string, double> figures = new(figuresOf(result));
        CaseResult[] neighbours = [.. study.Results.Where(other => other.Case.Device == result.Case.Device)];
        CaseResult? tree = neighbours.FirstOrDefault(other => other.Case.Spec.Engine.Textbook().IsBaselineBTree);
        if (tree is not null && FormulaMetrics.InsertPageIos.In(figuresOf(tree)) is { } ios)
        {
            figures[FormulaMetrics.BTreePageIos.Name] = ios;
        }

        if (BestFanout(neighbours.Where(other => other.Case.Engine == result.Case.Engine)) is { } fanout)
        {
            figures[FormulaMetrics.BestFanout.Name] = fanout;
        }

        return figures;
    }

    private static Explanation Explain(CaseResult result, Dictionary<string, double> figures)
    {
        if (!result.IsFinished)
        {
            return new Explanation(result, []);
        }

        CaseSpec spec = result.Case.Spec;
        IEnumerable<Formula> formulas = Formulas(spec, figures, result.Phase.Levels, size => StreamCost(spec, size));
        return new Explanation(result, [.. formulas.Select(WithoutInfinity)]);
    }

    // A ratio to something that never happened, such as a merge, was not measured.
    private static Formula WithoutInfinity(Formula formula) =>
        double.IsFinite(formula.Simulated ?? 0) ? formula : formula with { Simulated = null };

    private static double StreamCost(CaseSpec spec, int pageSize)
    {
        double pageBandwidth = ReadBench.Rate(spec, pageSize) * pageSize;
        double streamBandwidth = ReadBench.Rate(spec, Size.StreamRequest) * Size.StreamRequest;
        return Math.Min(1, pageBandwidth / streamBandwidth);
    }

    private static double? BestFanout(IEnumerable<CaseResult> results)
    {
        static double? FanoutOf(CaseResult result) => result.Case.Spec.Engine.Textbook().Fanout;

        CaseResult[] tried =
        [
            .. results.Where(result => FanoutOf(result) is not null && result[Metric.WriteAmp] is not null),
        ];
        bool isSwept = tried.DistinctBy(FanoutOf).Count() > 1;
        return isSwept ? FanoutOf(tried.MinBy(result => result[Metric.WriteAmp])!) : null;
    }

    // Puts run among the reads, so that those see the tree in all its states. Scans come last, since they end a hash
    // index's case.
    private static IEnumerable<PhaseSpec> Probes(CaseSpec spec, PhaseResult own)
    {
        if (spec.Phases[^1].Workload is not MixSettings workload)
        {
            yield break;
        }

        long operations = Math.Clamp(spec.Scale.Shrink(spec.Data.Rows) / 4, 10_000, 100_000) * spec.Scale.Factor;
        workload = workload with
        {
            Rate = null,
            ScanLength = 500,
            ScanLengths = ScanLengths.Fixed,
            RowsPerPrefix = null,
        };
        if (!ProbeFigures.ReadsOnlyByGets(own) || own[Metric.ReadsPerOp.OfKind("put")] is null)
        {
            yield return new PhaseSpec(
                "gets and puts",
                workload with
                {
                    Mix = new Mix { Put = 0.8, Get = 0.2 },
                },
                workload.Profile().Overwrites > 0 ? operations : null,
                operations,
                null
            );
        }

        yield return new PhaseSpec(
            "scans",
            workload with
            {
                Mix = new Mix { Put = 0.98, Scan = 0.02 },
            },
            0,
            Math.Min(operations, 20_000 * spec.Scale.Factor),
            null
        );
    }
}
