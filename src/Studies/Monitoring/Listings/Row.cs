using System.Globalization;
using System.Text.RegularExpressions;

namespace IndexSim.Studies.Monitoring.Listings;

/// <summary>One row of a listing. A column is named in any case.</summary>
internal sealed partial class Row(Origin origin)
{
    private readonly Dictionary<string, string> _cells = new(StringComparer.OrdinalIgnoreCase);

    public Origin Origin => origin;

    /// <summary>The line on which it ends, since a row in a vertical layout takes several.</summary>
    public int LastLine { get; set; } = origin.Line;

    public int Count => _cells.Count;

    /// <summary>The cell's text, or null if it is empty or there is no such column.</summary>
    public string? this[string column] =>
        _cells.GetValueOrDefault(column) is { } text and not ("" or "NULL" or "\\N") ? text : null;

    public void Add(string column, string text) => _cells.TryAdd(column, text.Trim());

    public bool Has(string column) => _cells.ContainsKey(column);

    /// <summary>A number, or a size as pg_size_pretty prints it.</summary>
    /// <exception cref="InputException">The cell holds something else.</exception>
    public double? Number(string column)
    {
        if (this[column] is not { } text)
        {
            return null;
        }

        Match match = Figure().Match(text);
        if (!match.Success)
        {
            throw new InputException(origin, $"The column {column} should hold a number. Is the row damaged?");
        }

        double number = double.Parse(match.Groups["number"].Value, NumberStyles.Any, CultureInfo.InvariantCulture);
        int power = match.Groups["unit"].Success ? 1 + "kMGTP".IndexOf(match.Groups["unit"].Value[0]) : 0;
        return number * Math.Pow(1024, power);
    }

    /// <summary>A time, in seconds since 1970.</summary>
    /// <exception cref="InputException">The cell holds something else.</exception>
    public double? Time(string column)
    {
        if (this[column] is not { } text)
        {
            return null;
        }

        const DateTimeStyles Zone = DateTimeStyles.AssumeUniversal;
#pragma warning disable RS0030 // This reads a time that a server printed, and not the clock.
        return DateTimeOffset.TryParse(text, CultureInfo.InvariantCulture, Zone, out DateTimeOffset time)
            ? time.ToUnixTimeMilliseconds() / 1e3
#pragma warning restore RS0030
            : throw new InputException(
                origin,
                $"The column {column} should hold a time such as 2026-01-31 14:05:00+01. Use SET datestyle = iso."
            );
    }

    [GeneratedRegex(@"^(?<number>-?(\d{1,20}|\d{1,3}(,\d{3}){1,6})(\.\d+)?(e\+?\d\d?)?)( (bytes|(?<unit>[kMGTP])B))?$")]
    private static partial Regex Figure();
}
