using System.Text.RegularExpressions;
using IndexSim.Core;
using IndexSim.Core.Settings;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Settings;

/// <summary>
/// Reads a figure as a datasheet or a price list prints it, such as "971K IOPS" or "8PBW". The setting's
/// <see cref="FigureKind"/> says which words suit it. A bad figure is a <see cref="FormatException"/>.
/// </summary>
internal static partial class PrintedFigure
{
    private const RegexOptions AnyCase = RegexOptions.IgnoreCase;

    public static double Read(Setting setting, string text)
    {
        text = Tidy(text);
        return setting.Declared.Kind switch
        {
            FigureKind.Rate => Labelled(text, RateWords(), "a rate, such as \"50k ops/s\" or \"971K IOPS\""),
            FigureKind.Rotation => Labelled(text, RotationWords(), "a speed, such as \"7200 RPM\""),
            FigureKind.DriveWritesPerDay => Labelled(text, DriveWriteWords(), "drive writes a day, such as \"1 DWPD\""),
            FigureKind.Terabytes => Terabytes(text),
            FigureKind.Money => Price(text, setting.Key),
            FigureKind.YearlyGrowth => YearlyGrowth(text),
            _ => Quantity.Read(text, setting.Declared.Unit),
        };
    }

    /// <summary>Leaves out a datasheet's "up to", and the spaces that group the digits of "7 000".</summary>
    public static string Tidy(string text) => Decoration().Replace(text, "");

    private static double Labelled(string text, Regex suitable, string expected)
    {
        (string number, Match words) = Parts(text, suitable, expected);
        return Quantity.Read(number + words.Groups["times"].Value, Unit.Count);
    }

    private static double Terabytes(string text)
    {
        (string number, Match words) = Parts(
            text,
            TerabyteWords(),
            "terabytes written, such as \"600 TBW\" or \"8PB\""
        );
        double amount = Quantity.Read(number + words.Groups["times"].Value, Unit.Count);
        Group prefix = words.Groups["prefix"];

        // Drives are rated in decimal units, so a lone T is not binary here.
        return prefix.Success ? amount * Quantity.Read($"1{prefix.Value}B", Unit.Bytes) / 1e12 : amount;
    }

    private static double Price(string text, string key)
    {
        const string Expected = "a price, such as 950, \"$950\" or \"620 EUR\"";
        (string number, Match words) = Parts(Money.Amount(text), PriceWords(), Expected);

        // The key says what is priced, as memoryPerGiB does for "$4/GiB".
        string per = words.Groups["per"].Value;
        string letters = string.Concat(per.Where(char.IsLetter));
        return key.EndsWith(letters, StringComparison.OrdinalIgnoreCase)
            ? Quantity.Read(number + words.Groups["times"].Value, Unit.Count)
            : throw new FormatException($"{Quantity.Unsuitable($"per {per}")}Expected {Expected}.");
    }

    private static double YearlyGrowth(string text)
    {
        (string number, Match words) = Parts(text, GrowthWords(), "growth, such as \"20%/year\" or \"5%/month\"");
        double share = Quantity.Read(number + words.Groups["percent"].Value, Unit.Share);
        double periodsAYear = words.Groups["period"].Value.ToLowerInvariant() switch
        {
            ['q', ..] => 4,
            ['m', ..] => 12,
            ['w', ..] => 365.0 / 7,
            ['d', ..] => 365,
            _ => 1,
        };
        return periodsAYear == 1 || share < 0 ? share : Math.Pow(1 + share, periodsAYear) - 1;
    }

    private static (string Number, Match Words) Parts(string text, Regex suitable, string expected)
    {
        if (Quantity.Split(text) is not (string number, string words))
        {
            string fault = Money.MarkIn(text) is { } mark ? Quantity.Unsuitable(mark) : "";
            throw new FormatException($"{fault}Expected {expected}.");
        }

        if (suitable.Match(words) is { Success: true } match)
        {
            return (number, match);
        }

        string cause = words is [',' or '.', ..] ? Quantity.SeparatorRule : Quantity.Unsuitable(words);
        throw new FormatException($"{cause}Expected {expected}.");
    }

    [GeneratedRegex(@"^\s*up to\s+|(?<=(?<![\d.,])\d{1,3}(?:\s\d{3})*)\s(?=\d{3}(?!\d))", AnyCase)]
    private static partial Regex Decoration();

    // "MB/s" must not pass for millions a second, so B for a billion stands alone or before a space.
    [GeneratedRegex(
        @"^(?<times>[kmg]|b(?!/))?\s*(?:iops|qps|tps|rps"
            + @"|(?:ops?|operations|ios?|req|requests|queries|txn|transactions)?"
            + @"\s*(?:/\s*|per |a )(?:s|sec|second)|ops)?$",
        AnyCase
    )]
    private static partial Regex RateWords();

    [GeneratedRegex(@"^(?<times>k)?\s*(?:rpm|r/min)?$", AnyCase)]
    private static partial Regex RotationWords();

    [GeneratedRegex("^(?:dwpd|dw/d|drive writes (?:per|a) day)?$", AnyCase)]
    private static partial Regex DriveWriteWords();

    [GeneratedRegex(@"^(?<times>k)?\s*(?:(?<prefix>[gtp]i?)(?:b|bw|b written|b tbw)?)?$", AnyCase)]
    private static partial Regex TerabyteWords();

    [GeneratedRegex(@"^(?<times>[km])?\s*(?:(?:/|per )\s*(?<per>[a-z][a-z/ -]*))?$", AnyCase)]
    private static partial Regex PriceWords();

    [GeneratedRegex(
        @"^(?<percent>%)?\s*(?:(?:/|per |a )\s*(?<period>y|yr|year|annum|quarter|mo|month|wk|week|d|day)"
            + @"|(?<period>yearly|annually|p\.a\.|quarterly|monthly|weekly|daily))?$",
        AnyCase
    )]
    private static partial Regex GrowthWords();
}
