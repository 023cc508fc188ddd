using System.Collections.Specialized;
using System.Web;
using IndexSim.Studies;

namespace IndexSim.Lab.Bench;

/// <summary>What is on the workbench: a scenario's text, and the values that its form sets over that.</summary>
/// <param name="Text">The scenario.</param>
/// <param name="Overrides">Each written path=value.</param>
public sealed record Draft(string Text, IReadOnlyList<string> Overrides)
{
    /// <summary>The server takes a link of this many characters, with room to spare.</summary>
    public const int LongestLink = 100_000;

    /// <summary>Each keystroke sends the whole text to the server.</summary>
    public const int LongestText = 200_000;

    public static Draft Bundled(string? name) =>
        new((Bundle.FindScenario(name ?? "") ?? Bundle.FindScenario("quick-start")!).Text, []);

    public static Draft InLink(string address)
    {
        NameValueCollection query = HttpUtility.ParseQueryString(new Uri(address).Query);
        return new Draft(query["text"] ?? Bundled(query["example"]).Text, query.GetValues("set") ?? []);
    }

    /// <summary>The address that holds it, or null if it is too long for one.</summary>
    public string? Link()
    {
        string values = string.Concat(Overrides.Select(one => $"&set={Uri.EscapeDataString(one)}"));
        string link = $"workbench?text={Uri.EscapeDataString(Text)}{values}";
        return link.Length <= LongestLink ? link : null;
    }

    public string? ValueOf(string path) => Overrides.FirstOrDefault(one => Sets(one, path))?[(path.Length + 1)..];

    /// <summary>With a key set, or with the text's own value for it if the value is empty.</summary>
    public Draft With(string path, string value) =>
        this with
        {
            Overrides =
            [
                .. Overrides.Where(one => !Sets(one, path)),
                .. value.Length > 0 ? [$"{path}={value}"] : Array.Empty<string>(),
            ],
        };

    /// <summary>The command that does the same once the text is saved, quoted for a POSIX shell.</summary>
    public string Command(string verb, string flags)
    {
        static string Quoted(string word) =>
            word.All(letter => char.IsAsciiLetterOrDigit(letter) || "=._-%/".Contains(letter, StringComparison.Ordinal))
                ? word
                : $"'{word.Replace("'", @"'\''", StringComparison.Ordinal)}'";
        return $"indexsim {verb} scenario.json{flags}{string.Concat(Overrides.Select(one => $" --set {Quoted(one)}"))}";
    }

    private static bool Sets(string assignment, string path) =>
        assignment.StartsWith(path + "=", StringComparison.Ordinal);
}
