using System.Globalization;
using System.Text.Json;
using System.Text.RegularExpressions;
using IndexSim.Core;
using IndexSim.Core.Settings;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Settings;

/// <summary>Finds values that can be read in two ways, either of which a user may well have meant.</summary>
internal static partial class Ambiguity
{
    /// <summary>The two readings and how to write each, or null if there is only one.</summary>
    public static string? In(Setting setting, Node value)
    {
        string text = PrintedFigure.Tidy(value.Text);
        if (setting.Declared.Kind == FigureKind.Money)
        {
            text = Money.Amount(text);
        }

        if (Quantity.Split(text) is not (string number, string words))
        {
            return null;
        }

        if (setting.Type == typeof(Duration))
        {
            bool mayBeMonths = words == "M" || (words == "m" && setting.Declared.Kind == FigureKind.Lifetime);
            return mayBeMonths
                ? $"The unit \"{words}\" could be months or minutes. Write \"{number} months\" or \"{number}min\"."
                : null;
        }

        if (PointBeforeThreeDigits().IsMatch(number) && MayBeThousands(setting, value, number, words))
        {
            string thousands = number.Replace(".", null, StringComparison.Ordinal);
            string decimals = number.EndsWith('0') ? number.TrimEnd('0').TrimEnd('.') : $"{number}0";
            return $"The point could mark thousands or decimals. Write {thousands} or {decimals}.";
        }

        // No cache is smaller than a page, though one may be turned off.
        bool isBare = double.TryParse(text, CultureInfo.InvariantCulture, out double bytes);
        return setting.Declared.Kind == FigureKind.Cache && isBare && bytes is > 0 and < Size.Page
            ? $"A bare number is bytes, and so few hold no page. "
                + $"Give the unit, as in \"{number}GiB\" or \"{number}MiB\"."
            : null;
    }

    private static bool MayBeThousands(Setting setting, Node value, string number, string words)
    {
        bool isWhole = setting.Type == typeof(int) || setting.Type == typeof(long);
        if (isWhole && words.Length == 0)
        {
            return true;
        }

        // A program that writes JSON means decimals, and never ends them with a zero.
        if (value.Kind == JsonValueKind.Number && !number.EndsWith('0'))
        {
            return false;
        }

        // Only figures that run to thousands in this unit are in doubt: "1.250M IOPS" and "7.680TB" are not.
        return setting.Declared.Kind switch
        {
            FigureKind.Rate or FigureKind.Rotation => !Multiplier().IsMatch(words),
            FigureKind.Terabytes => words is "" or ['T' or 't', ..],
            FigureKind.Money => words.Length == 0 && Money.MarkIn(value.Text) is not (null or "$" or "£"),
            _ => setting.Declared.Unit == Unit.BytesPerSecond && words is ['M' or 'm', ..],
        };
    }

    [GeneratedRegex(@"^[1-9][0-9]{0,2}\.[0-9]{3}$")]
    private static partial Regex PointBeforeThreeDigits();

    [GeneratedRegex("^[kmgb]", RegexOptions.IgnoreCase)]
    private static partial Regex Multiplier();
}
