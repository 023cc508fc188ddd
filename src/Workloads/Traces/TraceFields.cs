using System.Globalization;
using System.Text.RegularExpressions;
using IndexSim.Core;

namespace IndexSim.Workloads.Traces;

/// <summary>Reads the fields that the formats have in common. A bad one is a <see cref="FormatException"/>.</summary>
internal static partial class TraceFields
{
    /// <summary>The most that the valueSize setting allows.</summary>
    public const int LargestValue = 16 * Size.MiB;

    // The most that the scanLength setting allows.
    private const int LongestScan = 1_000_000;

    // A field is cut to this length in a message, so that the message stays short.
    private const int LongestQuote = 40;

    private static readonly Dictionary<string, Call> Calls = new (Call Call, string Names)[]
    {
        (Call.Get, "get gets read lookup select find fetch multiget r"),
        (Call.Put, "put set write store upsert overwrite merge w"),
        (Call.Update, "update modify replace cas append prepend incr decr rmw readmodifywrite"),
        (Call.Insert, "insert add create"),
        (Call.Delete, "delete del remove erase singledelete"),
        (Call.Scan, "scan seek range"),
    }
        .SelectMany(kind => kind.Names.Split(' ').Select(name => (name, kind.Call)))
        .ToDictionary(StringComparer.OrdinalIgnoreCase);

    public static string Plain(string name) => string.Concat(name.Where(char.IsLetterOrDigit)).ToLowerInvariant();

    public static bool IsCall(string text) => Calls.ContainsKey(Plain(text));

    public static bool IsWhole(string text) => text.Length > 0 && !text.AsSpan().ContainsAnyExceptInRange('0', '9');

    public static string Quote(string text)
    {
        string printable = string.Concat(
            text.Take(LongestQuote).Select(letter => char.IsControl(letter) ? '?' : letter)
        );
        string ellipsis = text.Length > LongestQuote ? "..." : "";
        return $"\"{printable}{ellipsis}\"";
    }

    public static Call ReadCall(string text)
    {
        if (Calls.TryGetValue(text, out Call call) || Calls.TryGetValue(Plain(text), out call))
        {
            return call;
        }

        throw new FormatException(
            $"{Quote(text)} is not an operation. Expected get, put, update, insert, delete or scan."
        );
    }

    public static int? ReadKeySize(string text) => ReadNumber(text, "key size", Size.KiB);

    public static int? ReadValueSize(string text) => ReadNumber(text, "value size", LargestValue);

    public static int? ReadScanLength(string text) => ReadNumber(text, "scan length", LongestScan);

    public static int? ReadTimes(string text) => ReadNumber(text, "count of operations", int.MaxValue);

    [GeneratedRegex("^[1-9][0-9]{0,2}(,[0-9]{3})+(\\.0{1,2})?$")]
    private static partial Regex GroupedDigits();

    // Data frames write 100.0 and 1e+05, and spreadsheets 1,200. But 1.000 may be a thousand, so it is refused.
    private static int? ReadNumber(string text, string name, int most)
    {
        if (text.Length == 0)
        {
            return null;
        }

        NumberStyles styles = NumberStyles.AllowDecimalPoint | NumberStyles.AllowExponent;
        if (text.Contains(',', StringComparison.Ordinal) && GroupedDigits().IsMatch(text))
        {
            styles |= NumberStyles.AllowThousands;
        }

        bool mayBeThousands = text is [.., '.', >= '0' and <= '9', >= '0' and <= '9', >= '0' and <= '9'];
        bool isNumber = double.TryParse(text, styles, CultureInfo.InvariantCulture, out double number);
        if (mayBeThousands || !isNumber || !double.IsInteger(number) || number > most)
        {
            throw new FormatException(
                $"Cannot use {Quote(text)} as a {name}. Expected a plain whole number from 0 to {most}."
            );
        }

        return (int)number;
    }
}
