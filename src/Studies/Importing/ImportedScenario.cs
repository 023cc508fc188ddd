using IndexSim.Studies.Importing;
using IndexSim.Studies.Monitoring;
using IndexSim.Studies.Monitoring.Hosts;
using IndexSim.Studies.Reading;
using IndexSim.Studies.Scenarios;

namespace IndexSim.Studies;

/// <summary>
/// A scenario built from engines' configuration files, YCSB workload files, fio results and a server's monitoring
/// output, with an account of them.
/// </summary>
/// <param name="Json">The scenario.</param>
/// <param name="Report">What was used, what was ignored and what is still needed.</param>
public sealed record ImportedScenario(string Json, ImportReport Report)
{
    /// <summary>Reads the files, telling their kinds by what they hold. A folder stands for its files.</summary>
    /// <exception cref="InputException">A file is of no known kind, or cannot be used.</exception>
    public static ImportedScenario From(IEnumerable<string> paths)
    {
        using var culture = new InvariantCulture();
        var report = new ImportReport();
        SourceFile[] files = ImportFiles.Read(paths, report);
        ILookup<ImportKind?, SourceFile> byKind = files.ToLookup(file => file.Kind);
        var origin = new Origin(string.Join(", ", files.Select(file => file.Path)));
        var host = new HostImport([.. files.Where(HostImport.IsIn)], report);
        SourceFile[] ofServers =
        [
            .. files.Where(file => file.Kind is not (ImportKind.Ycsb or ImportKind.Fio)).Where(IsOfServer),
        ];

        // A workload file says what to run, whatever a server's counters show.
        bool hasWorkload = byKind.Contains(ImportKind.Ycsb);
        TwinImport? twin = hasWorkload ? null : TwinImport.From(ofServers, report);
        Node root = twin?.Sections(host) ?? FromSettings(files, ofServers, origin, report);
        root = root.Merge(Node.From(host.Sections(twin?.Server), origin));

        // The nodes know the users' files and lines, so a value out of range is reported there.
        new ScenarioBinder(new Registry(), root).Bind();
        if (FioImport.Device([.. byKind[ImportKind.Fio]], report) is { } device)
        {
            Node worn = root["devices"]?.Items[0].Without("type", "capacity") ?? device;
            root = root.With("devices", Node.List([device.Merge(worn)], origin));
        }

        if (root.Members.Count == 1)
        {
            throw new InputException([
                new InputProblem(origin, "", "There is nothing to import: no job matches a datasheet's test."),
                .. report.Ignored.Select(reason => new InputProblem(new Origin("ignored"), "", reason)),
            ]);
        }

        AskForMissingSections(root, report);
        return new ImportedScenario(JsonLayout.Of(root), report);
    }

    private static bool IsOfServer(SourceFile file) =>
        file.Kind is not null || file.CountersOf is not null || !HostImport.IsIn(file);

    private static Node FromSettings(SourceFile[] files, SourceFile[] ofServers, Origin origin, ImportReport report)
    {
        string names = string.Join(", ", files.Select(file => file.Name));
        Node root = Node.EmptyObject(origin).With("description", Node.String($"Imported from {names}", origin));
        root = root.Under(YcsbImport.Sections([.. files.Where(file => file.Kind == ImportKind.Ycsb)], report));
        SourceFile[] counters = [.. ofServers.Where(file => file is { Kind: null, CountersOf: not null })];
        report.Account("counters, which make a workload only on their own", [], counters.Select(file => file.Path));
        List<Server> servers = ServerFiles.Group([.. ofServers.Except(counters)], report);
        EngineImport[] engines = [.. servers.SelectMany(one => EngineImport.Of(one, report))];
        return engines.Length > 0 ? root.With("engines", Node.List(EngineImport.Nodes(engines, report), origin)) : root;
    }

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
