using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Studies.Scenarios;

namespace IndexSim.Studies.Fitting;

/// <summary>What a figure mostly follows, which tells a fit which way to move first.</summary>
internal enum Influence
{
    Other,
    Misses,
    IndexMisses,
    Writes,
    Log,
    CpuTime,
    Latency,
    Throughput,
}

/// <summary>
/// One expected figure as a fit aims at it: a range of logarithms, and how much a distance from it costs.
/// </summary>
internal sealed class Target
{
    // The fit aims this far inside a bound, as a logarithm.
    private const double Margin = 0.1;

    // A figure of zero has no logarithm, so this share of the expected one is added to it.
    private const double Floor = 0.01;

    private readonly double _floor;

    public Target(Expectation expected)
    {
        Expected = expected;
        double? middle = expected.Value ?? (expected.Min > 0 ? (expected.Min + expected.Max) / 2 : null);
        _floor = Math.Max(1e-12, Floor * (middle ?? expected.Max ?? expected.Min ?? 0));
        double? tolerance = expected.Within ?? ((expected.Max / middle) - 1);
        Least =
            middle is not null ? Log(middle)
            : expected.Min > 0 ? Log(expected.Min) + Margin
            : double.NegativeInfinity;
        Most =
            middle is not null ? Log(middle)
            : expected.Max is not null ? Log(expected.Max) - Margin
            : double.PositiveInfinity;

        // A required figure at its tolerance costs as much as sixteen clues at theirs.
        double width = Math.Max(tolerance ?? (IsRequired ? Margin : 4 * Margin), 0.005);
        Deviation = IsRequired ? width / 4 : width;
        Table = Metric.ReadsByTable.MemberIn(expected.Metric!) ?? Metric.IndexReadsByTable.MemberIn(expected.Metric!);
        Influence = (expected.Over ?? expected.OverPhase) is null ? InfluenceOn(expected.Metric!) : Influence.Other;
    }

    public Expectation Expected { get; }

    public bool IsRequired => Expected.Role != ExpectationRole.Clue && Expected.KnownMiss is null;

    public double Least { get; }

    public double Most { get; }

    public double Deviation { get; }

    public Influence Influence { get; }

    /// <summary>The table that it is about, as a metric's name has it.</summary>
    public string? Table { get; }

    public double Log(double? figure) => Math.Log(Math.Max(0, figure ?? 0) + _floor);

    /// <summary>How far a logarithm is above the range, in deviations. It is negative below.</summary>
    public double Excess(double log) => (log - Math.Clamp(log, Least, Math.Max(Least, Most))) / Deviation;

    private static Influence InfluenceOn(string name)
    {
        bool Is(params Metric[] metrics) =>
            metrics.Any(metric => name == metric.Name || metric.ByKind().MemberIn(name) is not null);
        return name switch
        {
            _ when Metric.IndexReadsByTable.MemberIn(name) is not null => Influence.IndexMisses,
            _ when Metric.ReadsByTable.MemberIn(name) is not null => Influence.Misses,
            _ when Is(Metric.ReadsPerOp, Metric.DeviceReadsPerOp, Metric.BytesReadPerOp, Metric.ReadAmp) =>
                Influence.Misses,
            _ when Is(Metric.WalAmp, Metric.WrittenPerOp[Names.Camel(nameof(Cause.Wal))]) => Influence.Log,
            _ when Is(Metric.BytesWrittenPerOp, Metric.PageWritesPerOp, Metric.WriteAmp, Metric.TotalWriteAmp) =>
                Influence.Writes,
            _ when Metric.WrittenPerOp.MemberIn(name) is not null || Is(Metric.TerabytesPerDay) => Influence.Writes,
            _ when Is(Metric.CpuPerOp, Metric.Utilisation["cpu"]) => Influence.CpuTime,
            _ when Is(Metric.LatencyMean, Metric.LatencyP50, Metric.LatencyP99, Metric.LatencyP999) =>
                Influence.Latency,
            _ when Is(Metric.Throughput) => Influence.Throughput,
            _ => Influence.Other,
        };
    }
}
