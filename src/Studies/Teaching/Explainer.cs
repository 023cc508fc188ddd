using System.Collections.Concurrent;
using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Models;
using IndexSim.Workloads;

namespace IndexSim.Studies;

/// <summary>
/// One case's formulas beside its simulation. A case that could not run has none, and its result says why.
/// </summary>
public sealed record Explanation(CaseResult Result, IReadOnlyList<Formula> Formulas);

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
        var figures = new ConcurrentDictionary<string, Dictionary<string, double>>();
        IReadOnlyList<CaseResult> results = CaseRunner
            .Run(
                [study],
                options,
                (_, one, report) =>
                {
                    var simulation = new Simulation(one.Spec, report, options.Cancellation);
                    PhaseResult own = one.Spec.Phases.Select(simulation.Run).ToList()[^1];
                    figures[study.KeyOf(one)] = Figures(
                        own,
                        one.Point == 0 ? Probes(one.Spec, own).Select(simulation.Run) : []
                    );
                    return own;
                },
                (one, phase) => [new CaseResult(one, phase)]
            )[0]
            .Results;

        Explanation Explain(CaseResult result)
        {
            CaseSpec spec = result.Case.Spec;
            Dictionary<string, double> metrics = new(figures[study.KeyOf(result.Case)]);
            CaseResult[] neighbours = [.. results.Where(other => other.Case.Device == result.Case.Device)];
            if (
                neighbours.FirstOrDefault(other => other.Case.Spec.Engine is BTreeSettings) is { } tree
                && figures[study.KeyOf(tree.Case)].TryGetValue("insert.pageIos", out double ios)
            )
            {
                metrics["btree.pageIos"] = ios;
            }

            if (BestFanout(neighbours.Where(other => other.Case.Engine == result.Case.Engine)) is { } fanout)
            {
                metrics["bestFanout"] = fanout;
            }

            var context = new FormulaContext(
                spec.Data,
                spec.Host.CacheFor(spec.Engine, spec.Data),
                metrics,
                result.Phase.Levels,
                size => StreamCost(spec, size)
            );
            IEnumerable<Formula> formulas = result.IsFinished
                ? spec.Engine.Explain(context).Concat(spec.Device.Explain(context, spec.MemberCapacity))
                : [];

            // A ratio to something that never happened, such as a merge, was not measured.
            return new Explanation(
                result,
                [
                    .. formulas.Select(formula =>
                        double.IsFinite(formula.Simulated ?? 0) ? formula : formula with { Simulated = null }
                    ),
                ]
            );
        }

        return [.. results.Where(result => result.Case.Point == 0).Select(Explain)];
    }

    private static double StreamCost(CaseSpec spec, int pageSize) =>
        Math.Min(
            1,
            ReadBench.Rate(spec, pageSize) * pageSize / (ReadBench.Rate(spec, Size.StreamRequest) * Size.StreamRequest)
        );

    private static double? BestFanout(IEnumerable<CaseResult> results)
    {
        (double Fanout, double? WriteAmp)[] tried =
        [
            .. results
                .Where(result => result.Case.Spec.Engine is LsmEngineSettings && result["writeAmp"] is not null)
                .Select(result => (((LsmEngineSettings)result.Case.Spec.Engine).Lsm.Fanout, result["writeAmp"])),
        ];
        return tried.DistinctBy(one => one.Fanout).Count() > 1 ? tried.MinBy(one => one.WriteAmp).Fanout : null;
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
        if (
            !own.Metrics.ContainsKey("operations.get.readsPerOp")
            || !own.Metrics.ContainsKey("operations.put.readsPerOp")
        )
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

    // The scenario's own figure wins, but for the cost of a merge, which only long scans show.
    private static Dictionary<string, double> Figures(PhaseResult own, IEnumerable<PhaseResult> probes)
    {
        Dictionary<string, double> figures = [];
        foreach (
            (string name, double value) in probes
                .Prepend(own)
                .SelectMany(phase => phase.Metrics.Concat(PerCall(phase.Metrics)))
        )
        {
            figures[name] = name.StartsWith("merge.", StringComparison.Ordinal)
                ? value
                : figures.GetValueOrDefault(name, value);
        }

        return figures;
    }

    private static IEnumerable<KeyValuePair<string, double>> PerCall(IReadOnlyDictionary<string, double> metrics)
    {
        double? Of(string name) => metrics.TryGetValue(name, out double value) ? value : null;
        double Sum(string prefix, string suffix) =>
            metrics
                .Where(metric =>
                    metric.Key.StartsWith(prefix, StringComparison.Ordinal)
                    && metric.Key.EndsWith(suffix, StringComparison.Ordinal)
                )
                .Sum(metric => metric.Value);
        double? puts = Of("operations.put.share");
        (string Name, double? Value)[] figures =
        [
            (
                "seek.comparisons",
                Sum("byLevel.", ".seek") is > 0 and var byLevel ? byLevel : Of("operations.scan.comparisonsPerOp")
            ),
            ("insert.comparisons", Of("operations.put.comparisonsPerOp") + (Of("backgroundComparisonsPerOp") / puts)),
            ("insert.pageIos", Of("operations.put.readsPerOp") + (Of("pageWritesPerOp") / puts)),
            (
                "insert.bytesMoved",
                (
                    Sum("writtenPerOp.", "")
                    - Sum("writtenPerOp.wal", "")
                    - Sum("writtenPerOp.binlog", "")
                    + Of("backgroundBytesReadPerOp")
                ) / puts
            ),
        ];
        return figures
            .Where(figure => figure.Value is { } value && double.IsFinite(value))
            .Select(figure => KeyValuePair.Create(figure.Name, figure.Value!.Value));
    }
}
