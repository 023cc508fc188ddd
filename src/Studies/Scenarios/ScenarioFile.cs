using System.Text.RegularExpressions;
using IndexSim.Core;

namespace IndexSim.Studies;

/// <summary>Finds the scenario in a file, or says what the file seems to be and what takes it.</summary>
internal static partial class ScenarioFile
{
    // Enough to tell a file's kind.
    private const int HeadSize = 256 * Size.KiB;

    /// <summary>
    /// A saved result may be far larger than a scenario, and a file of another kind is named as that whatever its size.
    /// </summary>
    public static string Read(string path) => InputFile.Read(path, InputFile.LargestSize, start => OtherKind(
                start,
                path
            )
                is { } advice
                ? throw new InputException(new Origin(path, 1), advice)
            : SavedResult().IsMatch(start) ? Limits.ResultFileSize
            : InputFile.LargestSize);

    public static Node Parse(string text, string source)
    {
        Node root;
        try
        {
            root = NodeParser.Parse(text, new Origin(source), skippedKey: "results");
        }
        catch (InputException) when (OtherKind(text, source) is { } advice)
        {
            throw new InputException(new Origin(source, 1), advice);
        }

        return !root.IsObject
                ? throw new InputException(
                    root.Origin,
                    $"A scenario is an object, {{ ... }}, but this is {root.Describe()}."
                )
            : root["fio version"] is not null ? throw new InputException(root.Origin, ToImport(ImportKind.Fio, source))
            : root["results"] is not null && root["scenario"] is { IsObject: true } saved ? saved
            : root;
    }

    private static string? OtherKind(string text, string path)
    {
        var head = new SourceFile(path, text[..Math.Min(text.Length, HeadSize)]);
        string[] lines = [.. head.Lines().Select(line => line.Text).Take(5)];
        return head.Text.Contains('\0', StringComparison.Ordinal)
                ? "This is a binary or compressed file, or UTF-16 with no byte order mark. "
                    + "A scenario is JSON text, as \"indexsim new\" prints."
            : lines is [['{' or '/' or '"', ..], ..] ? null
            : ImportKinds.Find(head) is { } kind ? ToImport(kind, path)
            : lines.Length > 0 && Yaml().IsMatch(lines[0])
                ? "This looks like YAML, and a scenario is JSON. \"indexsim new\" prints one to start from."
            : ImportKinds.NearMiss(head) is { } nearMiss ? nearMiss
            : lines.Length > 1
            && lines.All(TraceRow().IsMatch)
            && lines.DistinctBy(line => line.Count(",;\t| ".Contains)).Count() == 1
                ? "This looks like a trace, not a scenario. Name it in one, as in { \"workload\": { \"type\": "
                    + "\"trace\", \"file\": \"FILE\" } }, and run that."
            : null;
    }

    private static string ToImport(ImportKind kind, string path)
    {
        string name = kind switch
        {
            ImportKind.RocksDbOptions => "a RocksDB OPTIONS file",
            ImportKind.MySql => "a my.cnf",
            ImportKind.Postgres => "a postgresql.conf",
            ImportKind.Ycsb => "a YCSB workload",
            _ => "fio's output",
        };
        return $"This looks like {name}, not a scenario. \"indexsim import {path}\" makes a scenario of it.";
    }

    [GeneratedRegex(@"""results""\s*:\s*\[", RegexOptions.IgnoreCase)]
    private static partial Regex SavedResult();

    [GeneratedRegex(@"^(---|(- )?[\w-]+:( .*)?)$")]
    private static partial Regex Yaml();

    [GeneratedRegex(@"^\w[^,;\t| =]*[,;\t| ][^=]*$")]
    private static partial Regex TraceRow();
}
