namespace IndexSim.Studies.Planning;

/// <summary>Why a system stops meeting its requirements.</summary>
public enum FailureCause
{
    Space,
    Wear,
    Latency,
    Overload,
    Memory,
}

/// <summary>The first month, counted from now, in which a requirement is not met.</summary>
public sealed record Failure(int Month, FailureCause Cause)
{
    /// <summary>Null stands for no failure within the period, and so comes after any other.</summary>
    internal static Failure? Earliest(params IEnumerable<Failure?> failures) => failures.MinBy(Order);

    internal static Failure? Latest(params IEnumerable<Failure?> failures) => failures.MaxBy(Order);

    private static int Order(Failure? failure) => failure?.Month ?? int.MaxValue;
}

/// <summary>
/// A system in one month. A figure is null if it does not apply, or if the system has stopped working.
/// </summary>
/// <param name="Month">The months from now.</param>
/// <param name="Rows">Its rows.</param>
/// <param name="Rate">The operations that arrive each second.</param>
/// <param name="Full">The share of the device in use at the peak. Above 1, the data no longer fits.</param>
/// <param name="Worn">The share of the drives' life that has been used by then.</param>
/// <param name="LatencyP99">In seconds.</param>
/// <param name="ReadsPerOp">The misses of the cache for each operation.</param>
/// <param name="Load">How busy each resource is. Above 1, it cannot keep up.</param>
/// <param name="Simulated">Whether this month was simulated, and not worked out from others.</param>
public sealed record ForecastMonth(
    int Month,
    long Rows,
    double Rate,
    double? Full,
    double? Worn,
    double? LatencyP99,
    double? ReadsPerOp,
    IReadOnlyDictionary<string, double> Load,
    bool Simulated
);

/// <summary>One system, month by month as it grows.</summary>
/// <param name="Months">From now to the end of the period. There are none if it could not be simulated.</param>
/// <param name="FirstFailure">Null if it meets its requirements throughout.</param>
/// <param name="Earliest">The first failure if every likely error is against it.</param>
/// <param name="Latest">The first failure if every likely error is in its favour.</param>
/// <param name="Knee">The month in which the hot data outgrows the cache, if it fits today.</param>
public sealed record Forecast(
    IReadOnlyList<ForecastMonth> Months,
    Failure? FirstFailure = null,
    Failure? Earliest = null,
    Failure? Latest = null,
    int? Knee = null
)
{
    /// <summary>The same forecast, with a range that covers the other shapes of a twin too.</summary>
    internal Forecast Spanning(IReadOnlyList<Forecast> shapes) =>
        this with
        {
            Earliest = Failure.Earliest(shapes.Select(one => one.Earliest)),
            Latest = Failure.Latest(shapes.Select(one => one.Latest)),
        };
}
