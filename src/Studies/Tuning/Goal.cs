namespace IndexSim.Studies.Tuning;

/// <summary>What a tuning is for.</summary>
/// <param name="Metric">A metric's dotted name, or <see cref="Cost"/>.</param>
/// <param name="Maximise">Whether more of it is better.</param>
public sealed record Goal(string Metric, bool Maximise = false)
{
    /// <summary>The price of as much hardware as the load uses up.</summary>
    public const string Cost = "cost";

    /// <summary>Whether options may be changed so that a crash loses commits or damages the data.</summary>
    public bool RisksDurability { get; init; }

    /// <summary>The options that are to stay as they are.</summary>
    public IReadOnlyList<string> Keep { get; init; } = [];

    /// <summary>A rate of arrivals would fix the throughput, so that goal is measured flat out.</summary>
    internal bool IsThroughput => Metric == Core.Metrics.Metric.Throughput.Name;

    internal Origin Origin => new(Maximise ? "--maximise" : "--minimise");

    /// <summary>The same goal, with its metric spelled as in a result.</summary>
    /// <exception cref="InputException">There is no such metric.</exception>
    internal Goal Checked()
    {
        string[] names = [Cost, .. Core.Metrics.Metric.All.Select(metric => metric.Name)];
        string? name = Array.Find(names, known => Spelling.Same(known, Metric))
            ?? Core.Metrics.Metric.Find(Metric)?.Name;
        string hint = Spelling.Nearest(Metric, names) is { } near
            ? $"Did you mean \"{near}\"?"
            : "Try writeAmp, readsPerOp, spaceAmp, latencyP99, throughput or cost.";
        return this with
        {
            Metric = name
                ?? throw new InputException(Origin, $"No metric is called \"{Spelling.Shorten(Metric)}\". {hint}"),
        };
    }

    internal string Fingerprint() => $"{Metric} {Maximise} {RisksDurability} {string.Join(',', Keep)}";
}
