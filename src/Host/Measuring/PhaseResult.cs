using IndexSim.Core;
using IndexSim.Core.Metrics;

namespace IndexSim.Host;

/// <summary>What one phase of one case measured, in bytes and seconds at full size.</summary>
public sealed record PhaseResult(string Phase, Status Status, IReadOnlyList<string> Warnings)
{
    /// <summary>
    /// By dotted name, such as <c>operations.get.readsPerOp</c>. A metric that does not apply is absent.
    /// </summary>
    public IReadOnlyDictionary<string, double> Metrics { get; init; } = new Dictionary<string, double>();

    /// <summary>Half the width of a 95% confidence interval, from batch means, for the metrics that have one.</summary>
    public IReadOnlyDictionary<string, double> Confidence { get; init; } = new Dictionary<string, double>();

    /// <summary>
    /// For each headline figure, the share e such that the real figure lies from figure / (1 + e) to figure * (1 + e)
    /// about nine times in ten. A study fills this in, since it knows which real engine the case stands for.
    /// </summary>
    public IReadOnlyDictionary<string, double> LikelyErrors { get; init; } = new Dictionary<string, double>();

    /// <summary>What those errors leave out, if the model has not been compared in full with a real engine.</summary>
    public string? Unchecked { get; init; }

    /// <summary>What limits throughput; null in count mode.</summary>
    public string? Bottleneck { get; init; }

    /// <summary>The measured part in equal slices, as one series for each figure.</summary>
    public IReadOnlyDictionary<string, IReadOnlyList<double>> Timeline { get; init; } =
        new Dictionary<string, IReadOnlyList<double>>();

    /// <summary>The primary index at the end, from the top down.</summary>
    public IReadOnlyList<LevelShape> Levels { get; init; } = [];

    /// <summary>A metric's figure, or null if it does not apply.</summary>
    public double? this[Metric metric] => metric.In(Metrics);
}
