using System.Text.RegularExpressions;
using IndexSim.Core;
using IndexSim.Studies.Importing;
using IndexSim.Studies.Monitoring.Hosts;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Scenarios;

/// <summary>Finds the scenario in a file, or says what the file seems to be and what takes it.</summary>
internal static partial class ScenarioFile
{
    // Enough to tell a file's kind.
    private const int HeadSize = 256 * Size.KiB;

    /// <summary>
    /// A saved result may be far larger than a scenario, and a file of another kind is named as that whatever its size.
    /// </summary>
    public static string Read(string path) =>
        InputFile.Read(path, InputFile.LargestSize, start => LimitFor(start, path));

    /// <summary>The text of a file, or of a bundled scenario if there is no file of that name.</summary>
    public static string ReadOrBundled(string pathOrName)
    {
        BundledScenario? bundled = File.Exists(pathOrName) ? null : Bundle.FindScenario(pathOrName);
        if (bundled is null && !Path.Exists(pathOrName))
        {
            string? nearest = Spelling.Nearest(
                Path.GetFileNameWithoutExtension(pathOrName),
                Bundle.Scenarios.Select(scenario => scenario.Name)
            );
            throw new InputException(
                new Origin(pathOrName),
                "There is no such file or bundled scenario. "
                    + (nearest is null ? "\"indexsim list\" shows the bundled ones." : $"Did you mean \"{nearest}\"?")
            );
        }

        return bundled?.Text ?? Read(pathOrName);
    }

    /// <summary>
    /// The scenario with its real keys, its device files and the command line's assignments in place.
    /// </summary>
    public static Node Parse(string text, string source, IEnumerable<string> assignments, Registry registry)
    {
        var speller = new KeySpeller(registry);

        // Device files are found by their real keys, and may use synonyms themselves.
        Node Complete(Node node) => speller.Respell(DeviceFiles.Inline(speller.Respell(node)));
        return new Overrides(registry).ApplyAll(Complete(Parse(text, source)), assignments, Complete);
    }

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

        if (!root.IsObject)
        {
            throw new InputException(
                root.Origin,
                $"A scenario is an object, {{ ... }}, but this is {root.Describe()}."
            );
        }

        if (root["fio version"] is not null)
        {
            throw new InputException(root.Origin, ToImport(ImportKind.Fio, source));
        }

        return root["results"] is not null && root["scenario"] is { IsObject: true } saved
            ? saved.Relocate(origin => origin with { IsSaved = true })
            : root;
    }

    private static int LimitFor(string start, string path)
    {
        if (OtherKind(start, path) is { } advice)
        {
            throw new InputException(new Origin(path, 1), advice);
        }

        return SavedResult().IsMatch(start) ? Limits.ResultFileSize : InputFile.LargestSize;
    }

    private static string? OtherKind(string text, string path)
    {
        // A row that is cut in two would be taken for a damaged one.
        int end = text.Length < HeadSize ? text.Length : text.LastIndexOf('\n', HeadSize - 1);
        var head = new SourceFile(path, text[..(end < 0 ? HeadSize : end)]);
        string[] lines = [.. head.Lines().Select(line => line.Text).Take(5)];
        if (head.Text.Contains('\0', StringComparison.Ordinal))
        {
            return "This is a binary or compressed file, or UTF-16 with no byte order mark. "
                + "A scenario is JSON text, as \"indexsim new\" prints.";
        }

        bool startsLikeJson = lines is [['{' or '/' or '"', ..], ..];
        if (startsLikeJson)
        {
            return null;
        }

        if (head.CountersOf is ImportKind.MySql or ImportKind.Postgres || HostImport.IsIn(head))
        {
            return ToImport("monitoring output", path);
        }

        if (head.Kind is { } kind)
        {
            return ToImport(kind, path);
        }

        if (lines.Length > 0 && Yaml().IsMatch(lines[0]))
        {
            return "This looks like YAML, and a scenario is JSON. \"indexsim new\" prints one to start from.";
        }

        const string TraceAdvice =
            "This looks like a trace, not a scenario. Name it in one, as in "
            + "{ \"workload\": { \"type\": \"trace\", \"file\": \"FILE\" } }, and run that.";
        return ImportKinds.NearMiss(head) ?? (LooksLikeTrace(lines) ? TraceAdvice : null);
    }

    private static bool LooksLikeTrace(string[] lines)
    {
        bool haveEqualFieldCounts = lines.DistinctBy(line => line.Count(",;\t| ".Contains)).Count() == 1;
        return lines.Length > 1 && lines.All(TraceRow().IsMatch) && haveEqualFieldCounts;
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
        return ToImport(name, path);
    }

    private static string ToImport(string name, string path) =>
        $"This looks like {name}, not a scenario. \"indexsim import {path}\" makes a scenario of it.";

    [GeneratedRegex(@"""results""\s*:\s*\[", RegexOptions.IgnoreCase)]
    private static partial Regex SavedResult();

    [GeneratedRegex(@"^(---|(- )?[\w-]+:( .*)?)$")]
    private static partial Regex Yaml();

    [GeneratedRegex(@"^\w[^,;\t| =]*[,;\t| ][^=]*$")]
    private static partial Regex TraceRow();
}
