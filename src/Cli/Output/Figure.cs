using System.Globalization;
using IndexSim.Core;

namespace IndexSim.Cli;

/// <summary>Figures for people: three significant digits and a unit. One that does not apply is a dash.</summary>
internal static class Figure
{
    public const string Absent = "-";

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
    public static string Short(double? value) =>
        value is > 0 and < 0.1
            ? (value < 0.0005 ? "<0.001" : value.Value.ToString("0.000", CultureInfo.InvariantCulture))
            : Number(value);

    public static string Bytes(double? value) => value is { } bytes ? Size.Text(bytes) : Absent;

    public static string RowSize(DataSettings data) => Size.Text(data.PerRow?.Bytes ?? data.KeySize + data.ValueSize);

    public static string Time(double? seconds) =>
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

    public static string Percent(double? share) => share?.ToString("0%", CultureInfo.InvariantCulture) ?? Absent;

    public static string Error(double? share) =>
        share is { } error
            ? (error < 0 ? "-" : "+") + Math.Abs(error).ToString("0.0%", CultureInfo.InvariantCulture)
            : "";

    public static string Count(long count, string noun) =>
        string.Create(CultureInfo.InvariantCulture, $"{count:N0} {noun}{(count == 1 ? "" : "s")}");

    private static string Digits(double value, int digits) =>
        value == 0
            ? "0"
            : value.ToString(
                $"F{Math.Clamp(digits - 1 - (int)Math.Floor(Math.Log10(Math.Abs(value) * 1.0005)), 0, 12)}",
                CultureInfo.InvariantCulture
            );
}
