using System.Globalization;
using IndexSim.Core;
using IndexSim.Core.Metrics;

namespace IndexSim.Reports.Documents;

/// <summary>Figures for people: three significant digits and a unit. One that does not apply is a dash.</summary>
public static class Figure
{
    public const string Absent = "-";

    /// <summary>A figure as its unit calls for.</summary>
    public static string Of(MetricUnit unit, double? value) =>
        unit switch
        {
            MetricUnit.OperationsPerSecond => Number(value),
            MetricUnit.Share => Percent(value),
            MetricUnit.Bytes => Bytes(value),
            MetricUnit.Seconds => Time(value),
            _ => Short(value),
        };

    public static string Number(double? value, int digits = 3) =>
        value switch
        {
            null => Absent,
            >= 999.5e6 => Digits(value.Value / 1e9, digits) + "B",
            >= 999.5e3 => Digits(value.Value / 1e6, digits) + "M",
            >= 9999.5 => Digits(value.Value / 1e3, digits) + "k",
            _ => Digits(value.Value, digits),
        };

    /// <summary>For a column in which tiny values would only take room.</summary>
    internal static string Short(double? value) =>
        value switch
        {
            > 0 and < 0.0005 => "<0.001",
            > 0 and < 0.1 => value.Value.ToString("0.000", CultureInfo.InvariantCulture),
            _ => Number(value),
        };

    internal static string Whole(double value) => value.ToString("N0", CultureInfo.InvariantCulture);

    internal static string Bytes(double? value) => value is { } bytes ? Size.Text(bytes) : Absent;

    internal static string RowSize(DataSettings data) => Size.Text(data.PerRow?.Bytes ?? data.KeySize + data.ValueSize);

    internal static string Time(double? seconds) =>
        seconds switch
        {
            null => Absent,
            < 999.5e-6 => Digits(seconds.Value * 1e6, 3) + " us",
            < 999.5e-3 => Digits(seconds.Value * 1e3, 3) + " ms",
            < 120 => Digits(seconds.Value, 3) + " s",
            < 7200 => Digits(seconds.Value / 60, 3) + " min",
            < 172_800 => Digits(seconds.Value / 3600, 3) + " h",
            _ => Digits(seconds.Value / 86_400, 3) + " d",
        };

    internal static string Percent(double? share) => share?.ToString("0%", CultureInfo.InvariantCulture) ?? Absent;

    internal static string Error(double? share)
    {
        if (share is not { } error)
        {
            return "";
        }

        string sign = error < 0 ? "-" : "+";
        return sign + Math.Abs(error).ToString("0.0%", CultureInfo.InvariantCulture);
    }

    public static string Count(long count, string noun)
    {
        string plural = count == 1 ? "" : "s";
        return string.Create(CultureInfo.InvariantCulture, $"{count:N0} {noun}{plural}");
    }

    private static string Digits(double value, int digits)
    {
        if (value == 0)
        {
            return "0";
        }

        // A value that rounds up to a power of ten, such as 9.996, has the magnitude of that power.
        int magnitude = (int)Math.Floor(Math.Log10(Math.Abs(value) * 1.0005));
        int decimals = Math.Clamp(digits - 1 - magnitude, 0, 12);
        return value.ToString($"F{decimals}", CultureInfo.InvariantCulture);
    }
}
