using IndexSim.Core.Metrics;

namespace IndexSim.Core.Teaching;

/// <summary>What the textbooks say of an engine. <c>indexsim explain</c> sets that beside the simulation.</summary>
/// <param name="Formulas">Works out the engine's costs with a case's numbers.</param>
public sealed record EngineTextbook(Func<FormulaContext, IEnumerable<Formula>> Formulas)
{
    /// <summary>For a model with no formulas of its own, which shows its amplifications against the ideal.</summary>
    public static EngineTextbook Ideal { get; } = new(IdealFormulas);

    /// <summary>Whether it is a B-tree that updates in place, against which the others' inserts are priced.</summary>
    public bool IsBaselineBTree { get; init; }

    /// <summary>The ratio between its levels, if a sweep over that shows which ratio writes least.</summary>
    public double? Fanout { get; init; }

    private static IEnumerable<Formula> IdealFormulas(FormulaContext context)
    {
        const string Reason = "The model has no formula of its own, so this is the ideal.";
        Formula IdealOf(string topic, int value, double? simulated) =>
            new(topic, "only the rows' own bytes", $"{value}", value, simulated, Reason);

        return
        [
            IdealOf(Formula.ReadAmp, 1, context[Metric.ReadAmp]),
            IdealOf(Formula.WriteAmp, 1, context[Metric.WriteAmp]),
            IdealOf(Formula.SpaceAmp, 1, context[Metric.SpaceAmp]),
            IdealOf(Formula.CacheAmp, 0, context[Metric.CacheAmp]),
        ];
    }
}
