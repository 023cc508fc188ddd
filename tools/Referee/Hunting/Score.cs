using IndexSim.Core.Metrics;
using Figures = System.Collections.Generic.IReadOnlyDictionary<string, double>;

namespace IndexSim.Referee.Hunting;

/// <summary>One of the figures by which a hunt judges a model.</summary>
/// <param name="Name">Its name in the table.</param>
/// <param name="Headline">The metric of a result whose likely error it stands for.</param>
/// <param name="Tolerance">It holds if its error is below this.</param>
internal sealed record Score(string Name, Metric Headline, double Tolerance)
{
    /// <summary>The tolerance of every count.</summary>
    public const double CountTolerance = 0.1;

    // Under a hundredth of a read for an operation, or of a byte for a byte, is nothing that anyone would plan for.
    private const double NegligibleCount = 0.01;

    public static IReadOnlyList<Score> Counts { get; } =
    [
        Count("reads", Metric.ReadsPerOp, _ => [Metric.ReadsPerOp]),
        Count("bytes written", Metric.BytesWrittenPerOp, _ => [Metric.WriteAmp, Metric.WalAmp]),
        Count("size", Metric.SpaceAmp, real =>
            [Metric.SpaceAmp.In(real) is null ? Metric.DatabaseSize : Metric.SpaceAmp]
        ),
    ];

    /// <summary>Their tolerances are about twice what a real engine's own runs differ by.</summary>
    public static IReadOnlyList<Score> Times { get; } =
    [
        new("throughput", Metric.Throughput, 0.15),
        new("p50", Metric.LatencyP50, 0.15),
        new("p99", Metric.LatencyP99, 0.3),
        new("CPU time", Metric.CpuPerOp, 0.25),
    ];

    private Func<Figures, Metric[]> MetricsOf { get; init; } = _ => [Headline];

    private double Negligible { get; init; } = 1e-9;

    /// <summary>
    /// The signed error as a share of the real figure. It is null if the engine does not give that figure, or if it is
    /// negligible on both sides. A model that gives no figure counts as giving 0.
    /// </summary>
    public double? Error(Figures simulated, Figures real) =>
        Sums(simulated, real) is var (model, truth) ? (model - truth) / Math.Max(truth, Negligible) : null;

    /// <summary>By what share the larger of the two exceeds the smaller, as a likely error is stated.</summary>
    public double? Gap(Figures simulated, Figures real) =>
        Sums(simulated, real) is var (model, truth)
            ? (Math.Max(model, truth) / Math.Max(Math.Min(model, truth), Negligible)) - 1
            : null;

    private static Score Count(string name, Metric headline, Func<Figures, Metric[]> metricsOf) =>
        new(name, headline, CountTolerance) { MetricsOf = metricsOf, Negligible = NegligibleCount };

    private (double Model, double Truth)? Sums(Figures simulated, Figures real)
    {
        Metric[] measured = [.. MetricsOf(real).Where(metric => metric.In(real) is not null)];
        double truth = measured.Sum(metric => metric.In(real) ?? 0);
        double model = measured.Sum(metric => metric.In(simulated) ?? 0);
        return Math.Max(truth, model) < Negligible ? null : (model, truth);
    }
}
