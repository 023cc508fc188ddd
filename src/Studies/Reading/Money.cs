using System.Text.RegularExpressions;

namespace IndexSim.Studies.Reading;

/// <summary>Finds the currency in a price such as "$950" or "620 EUR".</summary>
internal static partial class Money
{
    public const string UsualCurrency = "USD";

    // A sign that several currencies share stands for the first, unless the scenario names another of them.
    private static readonly Dictionary<string, string[]> Signs = new()
    {
        ["$"] = ["USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN"],
        ["US$"] = ["USD"],
        ["€"] = ["EUR"],
        ["£"] = ["GBP"],
        ["¥"] = ["JPY", "CNY"],
        ["₹"] = ["INR"],
        ["₩"] = ["KRW"],
    };

    /// <summary>The sign or the code in a price, if it has one.</summary>
    public static string? MarkIn(string price) => Mark().Match(price) is { Success: true } mark ? mark.Value : null;

    /// <summary>The price without its first sign or code.</summary>
    public static string Amount(string price) => Mark().Replace(price, "", count: 1).Trim();

    /// <summary>The currencies that a sign or a name may stand for, the likeliest first.</summary>
    public static string[] Currencies(string mark)
    {
        string name = mark.Trim().ToUpperInvariant();
        return Signs.GetValueOrDefault(name) ?? [name];
    }

    // The codes are listed, since any three letters would take "TBW" for one.
    [GeneratedRegex(
        @"US\$|\p{Sc}|(?<![a-z])(?:USD|EUR|GBP|JPY|CNY|INR|KRW|CAD|AUD|NZD|SGD|HKD|TWD|MXN|CHF|SEK|NOK|DKK|PLN|CZK"
            + "|HUF|BRL|ZAR|ILS|TRY|RUB|AED)(?![a-z])",
        RegexOptions.IgnoreCase
    )]
    private static partial Regex Mark();
}
