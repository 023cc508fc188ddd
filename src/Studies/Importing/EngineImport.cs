using System.Text.Json;
using System.Text.RegularExpressions;
using IndexSim.Studies.Options;
using IndexSim.Studies.Reading;
using IndexSim.Studies.Settings;

namespace IndexSim.Studies.Importing;

/// <summary>
/// One engine's options as a file gives them. The preset's own vocabulary decides which of them reach the scenario.
/// </summary>
internal sealed partial class EngineImport(string type, SourceFile file)
{
    private readonly OrderedDictionary<string, (string Name, Node Value)> _options = [];

    private string Type => type;

    private SourceFile File => file;

    /// <summary>The engines' scenario entries. Those of one type are told apart by their files.</summary>
    public static IEnumerable<Node> Nodes(IReadOnlyList<EngineImport> engines, ImportReport report)
    {
        foreach (EngineImport engine in engines)
        {
            EngineImport[] alike = [.. engines.Where(other => other.Type == engine.Type)];
            bool isNameEnough = alike.DistinctBy(other => other.File.Name).Count() == alike.Length;
            string file = isNameEnough ? engine.File.Name : engine.File.Path;
            yield return engine.ToNode(alike.Length == 1 ? null : $"{engine.Type} {file}", report);
        }
    }

    /// <summary>The last value given for an option wins.</summary>
    public void Set(string name, Node value) => _options[Spelling.Plain(name)] = (name, value);

    public void SetAll(IEnumerable<(string Name, Node Value)> options)
    {
        foreach ((string name, Node value) in options)
        {
            Set(name, value);
        }
    }

    public bool Has(string name) => _options.ContainsKey(Spelling.Plain(name));

    private static Node Typed(Node value) =>
        value.Text switch
        {
            "true" => value with { Kind = JsonValueKind.True },
            "false" => value with { Kind = JsonValueKind.False },
            _ when JsonNumber().IsMatch(value.Text) => value with { Kind = JsonValueKind.Number },
            _ => value,
        };

    [GeneratedRegex(@"^-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?$")]
    private static partial Regex JsonNumber();

    private Node ToNode(string? name, ImportReport report)
    {
        var origin = new Origin(file.Path);
        Node given = Node.EmptyObject(origin) with { Members = [.. _options.Values] };
        var binder = new Binder(_ => null);
        var options = new EngineOptions(given, "", binder);
        new Registry().Find(type)!.Vocabulary!.Translate(options);
        if (binder.Problems.Count > 0)
        {
            throw new InputException([.. binder.Problems.Distinct()]);
        }

        HashSet<string> known = [.. options.Known.Select(Spelling.Plain)];
        Node used = given with
        {
            Members =
            [
                .. _options
                    .Where(option => known.Contains(option.Key))
                    .Select(option => (option.Value.Name, Typed(option.Value.Value))),
            ],
        };
        report.Account($"{file.Path} ({type})", used.Members.Select(option => option.Key), options.Ignored);
        report.Notes.AddRange(options.Notes.Select(note => $"{file.Path}: {note}"));
        if (options.Settings["cacheSize"] is null)
        {
            string cache = type == "rocksdb" ? "block cache" : "buffer pool";
            report.Needed.Add($"host.cache: {file.Path} does not record the size of the {cache}.");
        }

        Node engine = Node.EmptyObject(origin).With("type", Node.String(type, origin));
        if (name is not null)
        {
            engine = engine.With("name", Node.String(name, origin));
        }

        return engine.With("options", used);
    }
}
