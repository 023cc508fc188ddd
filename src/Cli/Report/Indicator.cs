using IndexSim.Core;

namespace IndexSim.Cli;

/// <summary>
/// How figures of one kind are written, and the units that an axis may count them in, smallest first.
/// </summary>
internal sealed record Dimension(Func<double?, string> Text, params (string Name, double Size)[] Units)
{
    public static Dimension Ratio { get; } = new(Figure.Short, ("×", 1));

    public static Dimension Rate { get; } = new(value => Figure.Number(value), ("ops/s", 1));

    public static Dimension Time { get; } =
        new(Figure.Time, ("us", 1e-6), ("ms", 1e-3), ("s", 1), ("min", 60), ("h", 3600), ("days", 86_400));

    public static Dimension Bytes { get; } =
        new(Figure.Bytes, ("bytes", 1), ("KiB", Size.KiB), ("MiB", Size.MiB), ("GiB", Size.GiB), ("TiB", Size.TiB));

    public static Dimension Count(string unit) => new(Figure.Short, (unit, 1));

    /// <summary>The largest unit of which the figure is at least two.</summary>
    public (string Name, double Size) UnitFor(double figure) =>
        Units.LastOrDefault(unit => figure >= 2 * unit.Size, Units[0]);
}

/// <summary>A metric or a timeline's series, with its name for people.</summary>
internal sealed record Indicator(string Metric, string Name, Dimension Dimension)
{
    public static Indicator Throughput { get; } = new("throughput", "Throughput", Dimension.Rate);

    public static Indicator P99 { get; } = new("latencyP99", "p99 latency", Dimension.Time);

    public static Indicator ReadAmp { get; } = new("readAmp", "Read amplification", Dimension.Ratio);

    public static Indicator WriteAmp { get; } = new("writeAmp", "Write amplification", Dimension.Ratio);

    public static Indicator SpaceAmp { get; } = new("spaceAmp", "Space amplification", Dimension.Ratio);

    public static Indicator CacheAmp { get; } = new("cacheAmp", "Cache amplification", Dimension.Ratio);

    public static Indicator Misses { get; } = new("readsPerOp", "Cache misses", Dimension.Count("reads per operation"));

    /// <summary>The name as it stands inside a sentence.</summary>
    public string Noun => Name.ToLowerInvariant();

    public string Text(double? value) =>
        Dimension.Text(value)
        + (Dimension.Units is [var only] ? (Dimension == Dimension.Ratio ? "" : " " + only.Name) : "");
}
