using System.Text.Json;
using System.Text.RegularExpressions;
using IndexSim.Studies.Options;
using IndexSim.Studies.Reading;
using IndexSim.Studies.Settings;

namespace IndexSim.Studies.Importing;

/// <summary>
/// One engine's options as its files give them. The preset's vocabulary decides which of them reach the scenario.
/// </summary>
internal sealed partial class EngineImport(string type, Server server)
{
    private readonly OrderedDictionary<string, (string Name, Node Value)> _options = [];
    private readonly OrderedDictionary<string, EngineImport> _families = [];

    public string Type => type;

    private SourceFile File => server.Main;

    /// <summary>A MySQL server may have several storage engines.</summary>
    public static List<EngineImport> Of(Server server, ImportReport report) =>
        server.Kind switch
        {
            ImportKind.RocksDbOptions => [RocksDbImport.Engine(server, report)],
            ImportKind.MySql => MySqlImport.Engines(server, report),
            _ => [PostgresImport.Engine(server, report)],
        };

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

    /// <summary>Adds a column family, which has the options set so far and then its own.</summary>
    public void AddFamily(string name, IEnumerable<(string Name, Node Value)> own)
    {
        _families[name] = new EngineImport(type, server);
        _families[name].SetAll([.. _options.Values, .. own]);
    }

    public bool Has(string name) => _options.ContainsKey(Spelling.Plain(name));

    /// <summary>Sets those of the options that the files omit, and returns their names.</summary>
    public string[] SetDefaults(IEnumerable<(string Name, string Value)> defaults)
    {
        foreach (EngineImport family in _families.Values)
        {
            family.SetDefaults(defaults);
        }

        (string Name, string Value)[] omitted = [.. defaults.Where(option => !Has(option.Name))];
        SetAll(omitted.Select(option => (option.Name, Node.String(option.Value, new Origin(File.Path)))));
        return [.. omitted.Select(option => option.Name)];
    }

    /// <summary>A preset's cache is a share of memory, but a real server's is small by default.</summary>
    public void SetDefaultCache(string name, string size, ImportReport report)
    {
        if (SetDefaults([(name, size)]).Length > 0)
        {
            report.Notes.Add(
                $"{server.Title}: {name} is not set, so it has the server's default of {size}. "
                    + "Set host.cache to try another size."
            );
        }
    }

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
        (Node kept, EngineOptions options) = Translate();
        IEnumerable<string> used = kept.Without([.. options.NotModelled]).Members.Select(option => option.Key);
        report.Account($"{server.Title} ({type})", used, options.Ignored);
        report.Notes.AddRange(options.Notes.Select(note => $"{server.Title}: {note}"));

        Node engine = Node.EmptyObject(kept.Origin).With("type", Node.String(type, kept.Origin));
        if (name is not null)
        {
            engine = engine.With("name", Node.String(name, kept.Origin));
        }

        return engine.With("options", _families.Count == 0 ? kept : WithFamilies(kept, options.Notes, report));
    }

    private Node WithFamilies(Node kept, List<string> notes, ImportReport report)
    {
        List<(string Name, Node Options)> families = [];
        foreach ((string name, EngineImport family) in _families)
        {
            (Node own, EngineOptions options) = family.Translate();
            families.Add((name, FamilyOptions.Difference(own, kept)));
            report.Notes.AddRange(options.Notes.Except(notes).Select(note => $"{server.Title}, {name}: {note}"));
        }

        report.Needed.Add(
            $"workload.tables: {server.Title} does not say what is in its column families. "
                + $"A table or index goes into the one that has its name ({string.Join(", ", _families.Keys)}), "
                + "and any other has the engine's own options."
        );
        return kept.With(FamilyOptions.Key, Node.EmptyObject(kept.Origin) with { Members = families });
    }

    // Returns the options that the vocabulary knows.
    private (Node Kept, EngineOptions Options) Translate()
    {
        Node given = Node.EmptyObject(new Origin(File.Path)) with { Members = [.. _options.Values] };
        var binder = new Binder(_ => null);
        var options = new EngineOptions(given, "", binder);
        new Registry().Find(type)!.Vocabulary!.Translate(options);
        if (binder.Problems.Count > 0)
        {
            throw new InputException([.. binder.Problems.Distinct()]);
        }

        // An option that is not modelled stays in the scenario, so that each run repeats its note.
        HashSet<string> ignored = [.. options.Ignored.Select(Spelling.Plain)];
        Node kept = given with
        {
            Members =
            [
                .. _options
                    .Where(option => !ignored.Contains(option.Key))
                    .Select(option => (option.Value.Name, Typed(option.Value.Value))),
            ],
        };
        return (kept, options);
    }
}
