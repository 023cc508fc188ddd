namespace IndexSim.Core;

/// <summary>
/// A span of simulated time, or an instant counted from the start of a case. Whole nanoseconds, so sums are exact.
/// </summary>
public readonly record struct Duration(long Nanoseconds) : IComparable<Duration>
{
    public static Duration Zero => default;

    /// <summary>Of 365 days, as in endurance ratings.</summary>
    public static Duration Year => FromSeconds(365 * 86_400);

    public double Seconds => Nanoseconds / 1e9;

    public static Duration FromSeconds(double seconds) => new((long)Math.Round(seconds * 1e9));

    public static Duration FromMilliseconds(double milliseconds) => FromSeconds(milliseconds / 1e3);

    public static Duration FromMicroseconds(double microseconds) => FromSeconds(microseconds / 1e6);

    public static Duration Max(Duration a, Duration b) => new(Math.Max(a.Nanoseconds, b.Nanoseconds));

    public static Duration Min(Duration a, Duration b) => new(Math.Min(a.Nanoseconds, b.Nanoseconds));

    public int CompareTo(Duration other) => Nanoseconds.CompareTo(other.Nanoseconds);

    public static Duration operator +(Duration a, Duration b) => new(a.Nanoseconds + b.Nanoseconds);

    public static Duration operator -(Duration a, Duration b) => new(a.Nanoseconds - b.Nanoseconds);

    public static Duration operator %(Duration a, Duration b) => new(a.Nanoseconds % b.Nanoseconds);

    public static Duration operator *(Duration a, double factor) => new((long)((a.Nanoseconds * factor) + 0.5));

    public static Duration operator /(Duration a, double divisor) => new((long)((a.Nanoseconds / divisor) + 0.5));

    public static double operator /(Duration a, Duration b) => (double)a.Nanoseconds / b.Nanoseconds;

    public static bool operator <(Duration a, Duration b) => a.Nanoseconds < b.Nanoseconds;

    public static bool operator >(Duration a, Duration b) => a.Nanoseconds > b.Nanoseconds;

    public static bool operator <=(Duration a, Duration b) => a.Nanoseconds <= b.Nanoseconds;

    public static bool operator >=(Duration a, Duration b) => a.Nanoseconds >= b.Nanoseconds;
}
