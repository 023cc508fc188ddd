using System.Globalization;
using System.Text.RegularExpressions;
using IndexSim.Studies.Importing;
using IndexSim.Studies.Monitoring.Listings;

namespace IndexSim.Studies.Monitoring.Postgres;

/// <summary>Turns the view pg_settings, or what SHOW ALL prints, into the lines of a postgresql.conf.</summary>
internal static partial class PostgresSettings
{
    public static bool Is(Listing listing) => listing.Has("name", "setting");

    public static bool IsIn(SourceFile file) => file.Listings.Any(Is);

    public static IEnumerable<ConfigLine> Lines(SourceFile file) =>
        from row in file.Listings.Where(Is).SelectMany(listing => listing.Rows)
        where row["name"] is not null && row["setting"] is not null
        select new ConfigLine("", $"{row["name"]}='{Value(row)}'", row.Origin);

    // A unit such as 8kB has a factor in it. The value -1 means "as another parameter says", in any unit.
    private static string Value(Row row)
    {
        Match unit = UnitWithFactor().Match(row["unit"] ?? "");
        if (!unit.Success || row.Number("setting") is not (> 0 and var number))
        {
            return row["setting"]!;
        }

        double factor = unit.Groups[1].Value is ""
            ? 1
            : double.Parse(unit.Groups[1].Value, CultureInfo.InvariantCulture);
        return string.Create(CultureInfo.InvariantCulture, $"{number * factor:0.###}{unit.Groups[2].Value}");
    }

    [GeneratedRegex(@"^(\d{0,4})([a-zA-Z]+)$")]
    private static partial Regex UnitWithFactor();
}
