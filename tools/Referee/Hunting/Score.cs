using IndexSim.Core.Metrics;
using Figures = System.Collections.Generic.IReadOnlyDictionary<string, double>;

namespace IndexSim.Referee.Hunting;

/// <summary>One of the figures by which a hunt judges a model.</summary>
/// <param name="Name">Its name in the table.</param>
/// <param name="MetricsOf">The metrics that add up to it, given those that the real engine gave.</param>
internal sealed record Score(string Name, Func<Figures, Metric[]> MetricsOf)
{
    // Under a hundredth of a read for an operation, or of a byte for a byte, is nothing that anyone would plan for.
    private const double Negligible = 0.01;

    public static IReadOnlyList<Score> All { get; } =
    [
        new("reads", _ => [Metric.ReadsPerOp]),
        new("bytes written", _ => [Metric.WriteAmp, Metric.WalAmp]),
        new("size", real => [Metric.SpaceAmp.In(real) is null ? Metric.DatabaseSize : Metric.SpaceAmp]),
    ];

    /// <summary>
    /// The signed error as a share of the real figure. It is null if the engine does not give that figure, or if it is
    /// negligible on both sides. A model that gives no figure counts as giving 0.
    /// </summary>
    public double? Error(Figures simulated, Figures real)
    {
        Metric[] measured = [.. MetricsOf(real).Where(metric => metric.In(real) is not null)];
        double truth = measured.Sum(metric => metric.In(real) ?? 0);
        double model = measured.Sum(metric => metric.In(simulated) ?? 0);
        return Math.Max(truth, model) < Negligible ? null : (model - truth) / Math.Max(truth, Negligible);
    }
}
