using System.Text.Json.Nodes;
using System.Text.RegularExpressions;

namespace IndexSim.Tests;

/// <summary>Real monitoring output, and the other ways in which a client prints the same results.</summary>
internal static partial class Captures
{
    public static string Read(string name) =>
        File.ReadAllText(Path.Combine(Shell.Repository, "tests/Fixtures/captures", name));

    /// <summary>The result of each query in boxed or aligned output, as rows of cells with the header first.</summary>
    public static List<string[][]> Results(string name) =>
        [
            .. from match in (name.StartsWith("postgres", StringComparison.Ordinal) ? Aligned() : Boxed()).Matches(
                Read(name)
            )
            select match.Groups["row"].Captures.Select(row => Cells(row.Value)).ToArray(),
        ];

    public static string Print(string layout, IEnumerable<string[][]> results) =>
        string.Concat(results.Select(result => string.Concat(Lines(layout, result).Select(line => line + "\n"))));

    /// <summary>Imports each result as a file of its own, with a name that says nothing.</summary>
    public static ImportRun Import(IEnumerable<string[][]> results, string layout = "tabs") =>
        ImportRun.Of([.. results.Select((result, i) => ($"{i:00}.txt", Print(layout, [result])))]);

    public static string Refusal(IEnumerable<string[][]> results) =>
        Assert.Throws<InputException>(() => Import(results)).Message;

    public static bool Has(this string[][] result, string name) =>
        result[0].Contains(name) || result.Any(row => row[0] == name);

    /// <summary>Sets a column in every row, or else the value of a variable.</summary>
    public static void Set(this string[][] result, string name, string value)
    {
        int column = Array.IndexOf(result[0], name);
        foreach (string[] row in column < 0 ? result.Where(row => row[0] == name) : result.Skip(1))
        {
            row[column < 0 ? 1 : column] = value;
        }
    }

    public static JsonNode Expected(this ImportRun import, string metric) =>
        import.Scenario["expect"]!.AsArray().First(entry => (string?)entry!["metric"] == metric)!;

    /// <summary>An observed figure for each operation, times the operations in a second.</summary>
    public static double PerSecond(this ImportRun import, string metric) =>
        (double)import.Expected(metric)["value"]! * (double)import.Scenario["workload"]!["rate"]!;

    public static double RateOf(this ImportRun import, string call) =>
        (double)
            import.Scenario["workload"]!["transactions"]!.AsArray().Single(one => (string?)one!["name"] == call)![
                "weight"
            ]!;

    private static string[] Cells(string row) => [.. row.Split('|').Select(cell => cell.Trim())];

    private static IEnumerable<string> Lines(string layout, string[][] result)
    {
        IEnumerable<string> Records(Func<int, string> heading, string separator) =>
            result
                .Skip(1)
                .SelectMany(
                    (row, i) => result[0].Zip(row, (name, cell) => name + separator + cell).Prepend(heading(i + 1))
                );
        static string Quoted(string cell) => cell.Contains(',', StringComparison.Ordinal) ? $"\"{cell}\"" : cell;

        return layout switch
        {
            "tabs" => result.Select(row => string.Join('\t', row)),
            "csv" => result.Select(row => string.Join(',', row.Select(Quoted))),
            "unaligned" => [.. result.Select(row => string.Join('|', row)), $"({result.Length - 1} rows)"],
            "expanded" => ["shop=# SELECT now(), * FROM a_view;", .. Records(i => $"-[ RECORD {i} ]--+---", " | "), ""],
            _ =>
            [
                "MariaDB [(none)]> SHOW something\\G",
                .. Records(i => $"*************************** {i}. row ***************************", ": "),
                $"{result.Length - 1} rows in set (0.001 sec)",
                "",
            ],
        };
    }

    [GeneratedRegex(@"^\+[-+]+\n\|(?<row>.*)\|\n\+[-+]+\n(\|(?<row>.*)\|\n)+\+[-+]+\n", RegexOptions.Multiline)]
    private static partial Regex Boxed();

    [GeneratedRegex(@"^(?<row>.*\|.*)\n[-+]+\n((?<row>.*\|.*)\n)+", RegexOptions.Multiline)]
    private static partial Regex Aligned();
}
