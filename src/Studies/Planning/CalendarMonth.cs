using System.Globalization;

namespace IndexSim.Studies.Planning;

/// <summary>Months of the calendar, as the scenario names them. No result depends on today's date.</summary>
public static class CalendarMonth
{
    /// <summary>A name such as "June 2027" for a month from now, or null if the requirements give no start.</summary>
    public static string? Name(Requirements requirements, int month) =>
        Parse(requirements.Start)?.AddMonths(month).ToString("MMMM yyyy", CultureInfo.InvariantCulture);

    /// <summary>Null if either text is not a month.</summary>
    internal static int? Between(string? start, string? end) =>
        (Parse(start), Parse(end)) is ({ } from, { } to) ? (12 * (to.Year - from.Year)) + to.Month - from.Month : null;

    private static DateOnly? Parse(string? text)
    {
        // A later year could pass the calendar's end within a forecast.
        const int LastYear = 9000;
        string[] formats = ["yyyy-M", "yyyy-M-d", "MMMM yyyy", "MMM yyyy"];
        const DateTimeStyles Styles = DateTimeStyles.AllowWhiteSpaces;
        bool isDate = DateOnly.TryParseExact(text, formats, CultureInfo.InvariantCulture, Styles, out DateOnly date);
        return isDate && date.Year <= LastYear ? date : null;
    }
}
