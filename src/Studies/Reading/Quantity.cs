using System.Globalization;
using System.Text.RegularExpressions;
using IndexSim.Core;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies;

/// <summary>
/// Reads and writes numbers with units. Reading throws <see cref="FormatException"/> with a message for the user.
/// </summary>
public static partial class Quantity
{
    internal const string SeparatorRule = "A comma may only separate thousands, and a point marks decimals. ";

    private static readonly (string Name, decimal Factor)[] Sizes =
    [
        ("PiB", 1L << 50),
        ("PB", 1e15m),
        ("TiB", Size.TiB),
        ("TB", 1e12m),
        ("GiB", Size.GiB),
        ("GB", 1e9m),
        ("MiB", Size.MiB),
        ("MB", 1e6m),
        ("KiB", Size.KiB),
        ("kB", 1e3m),
        ("B", 1),
        ("k", Size.KiB),
        ("M", Size.MiB),
        ("G", Size.GiB),
        ("T", Size.TiB),
        ("byte", 1),
        ("bytes", 1),
        ("", 1),
    ];

    private static readonly (string Name, decimal Factor)[] Counts =
    [
        ("", 1),
        ("k", 1e3m),
        ("M", 1e6m),
        ("B", 1e9m),
        ("G", 1e9m),
        ("T", 1e12m),
    ];

    private static readonly (string[] Names, decimal Nanoseconds)[] Times =
    [
        (["y", "yr", "year"], 365 * 86_400e9m),
        (["month", "mo", "mos", "mth"], 365 * 86_400e9m / 12),
        (["week", "wk"], 7 * 86_400e9m),
        (["d", "day"], 86_400e9m),
        (["h", "hr", "hour"], 3600e9m),
        (["min", "m", "minute"], 60e9m),
        (["s", "sec", "second"], 1e9m),
        (["ms", "msec", "millisecond"], 1e6m),
        (["us", "µs", "μs", "usec", "microsecond"], 1e3m),
        (["ns", "nanosecond"], 1),
    ];

    public static double Read(string text, Unit unit)
    {
        Match match = Term().Match(text);
        if (!match.Success || match.Length != text.Length)
        {
            throw new FormatException(WhyNotATerm(text, match) + Expected(unit));
        }

        decimal number = Number(match);
        string suffix = match.Groups["unit"].Value;
        if (unit is Unit.Bytes or Unit.BytesPerSecond && Bits().IsMatch(suffix))
        {
            throw new FormatException("A small b means bits. Write the size in bytes, with a capital B.");
        }

        if (Factor(suffix, unit) is not { } factor)
        {
            string hint = TimeUnit(suffix) is null ? "" : "This key takes no time. ";
            throw new FormatException(Unsuitable(suffix) + hint + Expected(unit));
        }

        // A plain number is read as a double directly, so that one written by this program comes back exactly.
        if (factor == 1)
        {
            return double.Parse(Digits(match), CultureInfo.InvariantCulture);
        }

        // A decimal product is exact, but would overflow with the largest units.
        return Math.Abs(number) < 1e13m ? (double)(number * factor) : (double)number * (double)factor;
    }

    public static Duration ReadDuration(string text)
    {
        const string Example = "A time needs a unit: ns, us, ms, s, min, h, d, weeks, months or y, as in \"90s\".";
        if (text == "0")
        {
            return Duration.Zero;
        }

        MatchCollection terms = Term().Matches(text);
        if (terms.Count == 0 || terms.Sum(term => term.Length) != text.Length)
        {
            throw new FormatException(Example);
        }

        double Nanoseconds(Match term)
        {
            string name = term.Groups["unit"].Value;
            string fault = name.Length == 0 ? "" : Unsuitable(name);
            return (double)Number(term) * (double)(TimeUnit(name) ?? throw new FormatException(fault + Example));
        }

        double nanoseconds = terms.Sum(Nanoseconds);
        return Math.Abs(nanoseconds) < 100 * (double)Times[0].Nanoseconds
            ? new Duration((long)Math.Round(nanoseconds))
            : throw new FormatException("The longest time is 100y.");
    }

    /// <summary>The largest unit in which the size is a whole number.</summary>
    public static string WriteSize(long bytes)
    {
        (string name, decimal factor) = Sizes.First(unit =>
            unit.Factor == 1 || (bytes != 0 && bytes % unit.Factor == 0)
        );
        return string.Create(CultureInfo.InvariantCulture, $"{bytes / (long)factor}{name}");
    }

    /// <summary>Never in months or weeks, which the first release cannot read.</summary>
    public static string Write(Duration time)
    {
        (string[] names, decimal factor) = Times
            .Where(unit => unit.Names[0] is not ("month" or "week"))
            .First(unit =>
                time.Nanoseconds % unit.Nanoseconds == 0 && (time != Duration.Zero || unit.Nanoseconds == 1)
            );
        return string.Create(CultureInfo.InvariantCulture, $"{time.Nanoseconds / (long)factor}{names[0]}");
    }

    /// <summary>The first sentence of a refusal, with a space after it.</summary>
    internal static string Unsuitable(string unit) => $"The unit \"{Spelling.Shorten(unit)}\" does not suit this key. ";

    /// <summary>The number that a text starts with and all that follows it, or null if it starts with none.</summary>
    internal static (string Number, string Words)? Split(string text)
    {
        Group number = Term().Match(text).Groups["number"];
        return number.Success ? (number.Value, text[(number.Index + number.Length)..].Trim()) : null;
    }

    private static string WhyNotATerm(string text, Match start)
    {
        string words = Split(text)?.Words ?? "";
        if (words is [var first, ..] && first is not (',' or '.') && !char.IsDigit(first))
        {
            return Unsuitable(words);
        }

        if (!start.Success && Money.MarkIn(text) is { } mark)
        {
            return Unsuitable(mark);
        }

        return text.AsSpan().ContainsAny(',', '.') ? SeparatorRule : "";
    }

    private static decimal? Factor(string suffix, Unit unit)
    {
        string perSecond = PerSecond().Replace(suffix, "");
        return unit switch
        {
            Unit.Bytes => Find(Sizes, suffix),
            Unit.BytesPerSecond => Find(Sizes, perSecond),
            Unit.Count => suffix.EndsWith("ps", StringComparison.OrdinalIgnoreCase) ? null : Find(Counts, perSecond),
            _ when suffix == "%" => 0.01m,
            Unit.Share => suffix.Length == 0 ? 1 : null,
            Unit.Number => Find(Counts, suffix),
            _ => Find(Counts, perSecond) ?? Find(Sizes, perSecond) ?? (TimeUnit(suffix) / 1e9m),
        };
    }

    private static string Expected(Unit unit) =>
        unit switch
        {
            Unit.Bytes => "Expected a size, such as 4096, \"16KiB\" or \"1.92TB\".",
            Unit.BytesPerSecond => "Expected a rate, such as \"500MB/s\".",
            Unit.Count => "Expected a count, such as 5000, \"500k\" or \"8B\".",
            Unit.Share => "Expected a share, such as 0.95 or \"95%\".",
            _ => "Expected a number.",
        };

    private static string Digits(Match term) =>
        string.Concat(term.Groups["number"].Value.Where(letter => letter is not (',' or '_')));

    private static decimal Number(Match term) =>
        decimal.TryParse(Digits(term), NumberStyles.Float, CultureInfo.InvariantCulture, out decimal number)
            ? number
            : throw new FormatException("The number is too large.");

    private static decimal? Find((string Name, decimal Factor)[] units, string name) =>
        units
            .Where(unit => unit.Name.Equals(name, StringComparison.OrdinalIgnoreCase))
            .Select(unit => (decimal?)unit.Factor)
            .FirstOrDefault();

    private static decimal? TimeUnit(string name)
    {
        // An abbreviation has no plural, or "ms" would be minutes.
        bool Matches(string known) =>
            known.Equals(name, StringComparison.OrdinalIgnoreCase)
            || (known.Length > 2 && name.Equals(known + "s", StringComparison.OrdinalIgnoreCase));

        int index = Array.FindIndex(Times, unit => unit.Names.Any(Matches));
        return index < 0 ? null : Times[index].Nanoseconds;
    }

    [GeneratedRegex(
        @"\G\s*(?<number>[-+]?(?:(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9][0-9_]*)(?:\.[0-9]*)?|\.[0-9]+)"
            + @"(?:[eE][-+]?[0-9]+)?)\s*(?<unit>[\p{L}%/]*)\s*"
    )]
    private static partial Regex Term();

    [GeneratedRegex("(?:/s|/sec|/second|(?<=b)ps)$", RegexOptions.IgnoreCase)]
    private static partial Regex PerSecond();

    [GeneratedRegex("^(?:[KMGT]i?b(?:/s|/sec|/second|ps)?|[kmgt]bps|(?i:[kmgt]?bit.*))$")]
    private static partial Regex Bits();
}
