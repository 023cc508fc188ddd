using System.Globalization;
using IndexSim.Core;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Settings;

/// <summary>
/// Reads one setting's value from its text. A bad one is a <see cref="FormatException"/> with a message for the user.
/// </summary>
internal static class ValueReader
{
    public static object Read(Setting setting, Node value)
    {
        Type type = setting.Type;
        string text = value.Text;
        if (type == typeof(string))
        {
            return text;
        }

        if (type == typeof(bool))
        {
            return ReadFlag(text);
        }

        if (type.IsEnum)
        {
            // A choice that starts with its key may leave that out, as in "raid": 5.
            Enum? Find(string name) =>
                Enum.GetValues(type).Cast<Enum>().FirstOrDefault(choice => Spelling.Same($"{choice}", name));
            return Find(text)
                ?? Find(setting.Key + text)
                ?? Find(Synonyms.Resolve(text, setting.Choices))
                ?? throw new FormatException(Spelling.Suggest(text, setting.Choices));
        }

        if (type == typeof(Duration))
        {
            Duration time = ReadTime(setting, value);
            RequireRange(setting, time.Seconds, limit => Quantity.Write(Duration.FromSeconds(limit)));
            return time;
        }

        return type == typeof(SizeOrShare) ? ReadSizeOrShare(text) : ReadNumber(setting, value);
    }

    /// <summary>A time, whether or not it is in the setting's range.</summary>
    public static Duration ReadTime(Setting setting, Node value)
    {
        RequireOneMeaning(setting, value);
        return Quantity.ReadDuration(PrintedFigure.Tidy(value.Text));
    }

    /// <summary>A number in the setting's unit, whether or not it is in the setting's range.</summary>
    public static double ReadAmount(Setting setting, Node value)
    {
        RequireOneMeaning(setting, value);
        try
        {
            return PrintedFigure.Read(setting, value.Text);
        }
        catch (FormatException) when (value.Origin.IsSaved)
        {
            // The first release let any number have any multiplier, and a saved result keeps its sweep as written.
            return Quantity.Read(value.Text, setting.Declared.Unit);
        }
    }

    public static bool ReadFlag(string text) =>
        text.ToLowerInvariant() switch
        {
            "true" or "on" or "yes" or "1" => true,
            "false" or "off" or "no" or "0" => false,
            _ => throw new FormatException("Expected true or false."),
        };

    private static SizeOrShare ReadSizeOrShare(string text)
    {
        bool isPercent = text.Contains('%', StringComparison.Ordinal);
        double amount = Quantity.Read(text, isPercent ? Unit.Share : Unit.Bytes);
        if (amount < 0 || amount > 1e17 || (isPercent && amount >= 1))
        {
            throw new FormatException("Expected a size, or a share below 100%.");
        }

        return amount < 1 ? new SizeOrShare(0, amount) : new SizeOrShare((long)amount, 0);
    }

    // A saved result has been run with one of the meanings, which it keeps.
    private static void RequireOneMeaning(Setting setting, Node value)
    {
        if (!value.Origin.IsSaved && Ambiguity.In(setting, value) is { } doubt)
        {
            throw new FormatException(doubt);
        }
    }

    private static object ReadNumber(Setting setting, Node value)
    {
        string text = value.Text;
        Unit unit = setting.Declared.Unit;
        double number = ReadAmount(setting, value);
        RequireRange(setting, number, limit =>
            unit is Unit.Bytes or Unit.BytesPerSecond
                ? Quantity.WriteSize((long)limit)
                : limit.ToString("#,0.###", CultureInfo.InvariantCulture)
        );
        if (setting.Type == typeof(double))
        {
            return number;
        }

        // A size such as 1.1GiB is rounded to a byte, but there is no such thing as 1.5 clients.
        bool isSizeWithUnit = unit == Unit.Bytes && text.Any(char.IsLetter);
        if (!double.IsInteger(number) && !isSizeWithUnit)
        {
            throw new FormatException("Expected a whole number.");
        }

        if (setting.Type == typeof(long))
        {
            // A double would lose the last digits of a large number, such as a seed.
            return long.TryParse(text, CultureInfo.InvariantCulture, out long exact) ? exact : (long)Math.Round(number);
        }

        return number <= int.MaxValue ? (int)Math.Round(number) : throw new FormatException("The number is too large.");
    }

    private static void RequireRange(Setting setting, double value, Func<double, string> write)
    {
        SettingAttribute declared = setting.Declared;
        if (value < declared.Min)
        {
            throw new FormatException($"The least allowed is {write(declared.Min)}.");
        }

        if (value > declared.Max)
        {
            bool mayBePercentage = declared.Unit == Unit.Share && value is > 1 and <= 100;
            string hint = string.Create(CultureInfo.InvariantCulture, $" For a percentage, write \"{value}%\".");
            throw new FormatException($"The most allowed is {write(declared.Max)}." + (mayBePercentage ? hint : ""));
        }
    }
}
