using System.Globalization;
using System.Text.Json.Serialization;
using IndexSim.Core.Metrics;

namespace IndexSim.Core;

/// <summary>A textbook's estimate of one cost, beside what was simulated. It is never used to make a result.</summary>
/// <param name="Topic">What is estimated.</param>
/// <param name="Symbols">The formula in words.</param>
/// <param name="Numbers">The same with the case's numbers in it.</param>
/// <param name="Value">Its result.</param>
/// <param name="Simulated">The same cost in the simulation, if that showed it.</param>
/// <param name="Reason">Why the two differ.</param>
public sealed record Formula(
    string Topic,
    string Symbols,
    string Numbers,
    double Value,
    double? Simulated,
    string Reason
)
{
    /// <summary>The topics that every model has.</summary>
    public const string Get = "Get, comparisons";
    public const string Seek = "Seek, comparisons";
    public const string Next = "Next, comparisons";
    public const string Insert = "Insert, comparisons";
    public const string ReadAmp = "Read amplification";
    public const string AbsentReads = $"{ReadAmp}: blocks for an absent key";
    public const string BitsByLevel = "Filter bits for each key";
    public const string FlashAmp = "Flash amplification";
    public const string WriteAmp = "Write amplification";
    public const string SpaceAmp = "Space amplification";
    public const string CacheAmp = "Cache amplification";

    /// <summary>The parts of the cost, level by level from the top.</summary>
    public IReadOnlyList<FormulaTerm> Terms { get; init; } = [];

    /// <summary>Writes numbers to three digits, and those with the format B as sizes.</summary>
    public static string Text(FormattableString text) => text.ToString(new Digits());

    /// <summary>The whole comparisons in a binary search.</summary>
    public static double Bisect(double items) => Math.Ceiling(Math.Log2(Math.Max(1, items)));

    /// <summary>
    /// The bytes written for each new one by a cleaner that takes the oldest segment, under uniform overwrites. That
    /// segment's live share v solves v = exp(-(1 - v) / u), where u is the live share of all the space.
    /// </summary>
    public static double CleaningCost(double liveShare)
    {
        // The iteration converges slowly when the space is nearly all live, and this many rounds are assumed enough.
        const int Rounds = 100_000;

        // With no dead space at all the cost would be infinite.
        const double MostLiveShare = 0.999;
        double live = 0;
        for (int i = 0; i < Rounds; i++)
        {
            live = Math.Exp(-(1 - live) / Math.Min(liveShare, MostLiveShare));
        }

        return 1 / (1 - live);
    }

    private sealed class Digits : IFormatProvider, ICustomFormatter
    {
        public object GetFormat(Type? formatType) => this;

        public string Format(string? format, object? arg, IFormatProvider? formatProvider) =>
            arg switch
            {
                null or double.PositiveInfinity or double.NaN => "unknown",
                IEnumerable<double> terms => string.Join(" + ", terms.Select(term => Format(format, term, this))),
                double or long or int => Number(Convert.ToDouble(arg, CultureInfo.InvariantCulture), format),
                _ => $"{arg}",
            };

        private static string Number(double value, string? format)
        {
            if (format == "B")
            {
                return Size.Text(value);
            }

            return value.ToString(format ?? ThreeDigits(value), CultureInfo.InvariantCulture);
        }

        private static string ThreeDigits(double value)
        {
            if (value >= 99.5)
            {
                return "#,0";
            }

            int magnitude = (int)Math.Floor(Math.Log10(Math.Max(value, 1e-9)));
            int decimals = Math.Clamp(2 - magnitude, 1, 11);
            return "0." + new string('#', decimals);
        }
    }
}

public sealed record FormulaTerm(string Level, double Value, double? Simulated)
{
    /// <summary>For a level's filters, the runs that it has at its fullest.</summary>
    [JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingNull)]
    public double? Runs { get; init; }

    /// <summary>For a level's filters, the share of absent keys that each of them passes.</summary>
    [JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingNull)]
    public double? FalsePositiveRate { get; init; }
}

/// <summary>What a formula can draw on, all at full size.</summary>
/// <param name="Data">The rows.</param>
/// <param name="Cache">Bytes in the engine's cache.</param>
/// <param name="Metrics">
/// The results, and the figures that <see cref="FormulaMetrics"/> declares.
/// </param>
/// <param name="Levels">The index's shape at the end.</param>
/// <param name="StreamCost">
/// O'Neil's IO_M / IO_S on the case's device: the time of a page of this size in a large request, over that of one
/// alone.
/// </param>
public sealed record FormulaContext(
    DataSettings Data,
    long Cache,
    IReadOnlyDictionary<string, double> Metrics,
    IReadOnlyList<LevelShape> Levels,
    Func<int, double> StreamCost
)
{
    /// <summary>Key and value bytes in a row.</summary>
    public double Row => Data.KeySize + Data.ValueSize;

    public double Bytes => Data.Rows * Row;

    /// <summary>The share of uniform reads that miss a cache filled with rows.</summary>
    public double Uncached => Math.Max(0, 1 - (Cache / Bytes));

    public double? this[string metric] => Metrics.TryGetValue(metric, out double value) ? value : null;

    /// <summary>A metric's figure, or null if it was not measured.</summary>
    public double? this[Metric metric] => metric.In(Metrics);
}
