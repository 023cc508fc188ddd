namespace IndexSim.Core.Metrics;

/// <summary>What a metric's figure counts, which also decides how it is written for people.</summary>
public enum MetricUnit
{
    Count,

    /// <summary>One amount over another of the same kind, such as an amplification.</summary>
    Ratio,

    /// <summary>A part of a whole, from 0 to 1.</summary>
    Share,
    Bytes,
    Seconds,
    Years,
    OperationsPerSecond,
}
