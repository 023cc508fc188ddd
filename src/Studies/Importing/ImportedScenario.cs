using System.Text.Encodings.Web;
using System.Text.Json;
using IndexSim.Studies.Importing;
using IndexSim.Studies.Reading;
using IndexSim.Studies.Scenarios;

namespace IndexSim.Studies;

/// <summary>
/// A scenario built from engines' configuration files, YCSB workload files and fio results, with an account of them.
/// </summary>
/// <param name="Json">The scenario.</param>
/// <param name="Report">What was used, what was ignored and what is still needed.</param>
public sealed record ImportedScenario(string Json, ImportReport Report)
{
    private static readonly JsonSerializerOptions Layout = new()
    {
        WriteIndented = true,
        NewLine = "\n",
        Encoder = JavaScriptEncoder.UnsafeRelaxedJsonEscaping,
    };

    /// <summary>Reads the files, telling their kinds by what they hold.</summary>
    /// <exception cref="InputException">A file is of no known kind, or cannot be used.</exception>
    public static ImportedScenario From(IEnumerable<string> paths)
    {
        using var culture = new InvariantCulture();
        SourceFile[] files = [.. paths.Distinct().Select(path => new SourceFile(path, InputFile.Read(path)))];
        ILookup<ImportKind?, SourceFile> byKind = files.ToLookup(file => file.Kind);
        var report = new ImportReport();
        var origin = new Origin(string.Join(", ", files.Select(file => file.Path)));
        string names = string.Join(", ", files.Select(file => file.Name));
        Node root = Node.EmptyObject(origin).With("description", Node.String($"Imported from {names}", origin));

        root = root.Under(YcsbImport.Sections([.. byKind[ImportKind.Ycsb]], report));
        SourceFile[] ofServers = [.. files.Where(file => file.Kind is not (ImportKind.Ycsb or ImportKind.Fio))];
        EngineImport[] engines = [.. ServerFiles.Group(ofServers, report).SelectMany(one => EnginesOf(one, report))];
        if (engines.Length > 0)
        {
            root = root.With("engines", Node.List(EngineImport.Nodes(engines, report), origin));
        }

        // The nodes know the users' files and lines, so a value out of range is reported there.
        new ScenarioBinder(new Registry(), root).Bind();
        if (FioImport.Device([.. byKind[ImportKind.Fio]], report) is { } device)
        {
            root = root.With("devices", Node.List([device], origin));
        }

        if (root.Members.Count == 1)
        {
            throw new InputException([
                new InputProblem(origin, "", "There is nothing to import: no job matches a datasheet's test."),
                .. report.Ignored.Select(reason => new InputProblem(new Origin("ignored"), "", reason)),
            ]);
        }

        AskForMissingSections(root, report);
        return new ImportedScenario(root.ToJson()!.ToJsonString(Layout) + "\n", report);
    }

    private static List<EngineImport> EnginesOf(Server server, ImportReport report) =>
        server.Kind switch
        {
            ImportKind.RocksDbOptions => [RocksDbImport.Engine(server, report)],
            ImportKind.MySql => MySqlImport.Engines(server, report),
            _ => [PostgresImport.Engine(server, report)],
        };

    private static void AskForMissingSections(Node root, ImportReport report)
    {
        (string Section, string What)[] sections =
        [
            ("data", "rows, keySize and valueSize"),
            ("workload", "the mix, distribution and clients"),
            ("engines", "the engines to compare"),
            ("devices", "a drive's name or its datasheet figures"),
            ("host", "cores and memory"),
        ];
        report.Needed.AddRange(
            sections.Where(one => root[one.Section] is null).Select(one => $"{one.Section}: {one.What}.")
        );
    }
}
