namespace IndexSim.Core.Units;

/// <summary>
/// A size in the miniature, such as that of a shrunken file, level or log. It cannot be mixed with a plain number,
/// which is a real size: a setting, a page or a row. <see cref="Scale"/> converts between the two.
/// </summary>
/// <param name="Value">The miniature's bytes. A limit that was worked out from a ratio may have a fraction.</param>
public readonly record struct ScaledBytes(double Value) : IComparable<ScaledBytes>
{
    public static ScaledBytes Zero => default;

    /// <summary>A limit that is never reached.</summary>
    public static ScaledBytes Unlimited => new(double.PositiveInfinity);

    /// <summary>The whole bytes, for a place in a file or a call that takes a plain number.</summary>
    public long Whole => (long)Value;

    public static ScaledBytes Min(ScaledBytes a, ScaledBytes b) => new(Math.Min(a.Value, b.Value));

    public static ScaledBytes Max(ScaledBytes a, ScaledBytes b) => new(Math.Max(a.Value, b.Value));

    /// <summary>Drops the fraction of a byte.</summary>
    public ScaledBytes Truncate() => new(Math.Truncate(Value));

    public int CompareTo(ScaledBytes other) => Value.CompareTo(other.Value);

    public static ScaledBytes operator -(ScaledBytes a) => new(-a.Value);

    public static ScaledBytes operator +(ScaledBytes a, ScaledBytes b) => new(a.Value + b.Value);

    public static ScaledBytes operator -(ScaledBytes a, ScaledBytes b) => new(a.Value - b.Value);

    public static ScaledBytes operator *(ScaledBytes a, double factor) => new(a.Value * factor);

    public static ScaledBytes operator *(double factor, ScaledBytes a) => new(factor * a.Value);

    public static ScaledBytes operator /(ScaledBytes a, double divisor) => new(a.Value / divisor);

    /// <summary>A ratio of two sizes is the same at any scale.</summary>
    public static double operator /(ScaledBytes a, ScaledBytes b) => a.Value / b.Value;

    public static bool operator <(ScaledBytes a, ScaledBytes b) => a.Value < b.Value;

    public static bool operator >(ScaledBytes a, ScaledBytes b) => a.Value > b.Value;

    public static bool operator <=(ScaledBytes a, ScaledBytes b) => a.Value <= b.Value;

    public static bool operator >=(ScaledBytes a, ScaledBytes b) => a.Value >= b.Value;
}
