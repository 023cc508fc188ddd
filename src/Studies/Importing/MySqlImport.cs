using IndexSim.Studies.Options;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Importing;

/// <summary>Makes an engine for each of InnoDB, MyRocks and TokuDB that a server's variables set up.</summary>
internal sealed class MySqlImport
{
    private static readonly string[] StorageEngines = ["innodb", "rocksdb", "tokudb"];

    private readonly Server _server;
    private readonly ImportReport _report;
    private readonly MySqlFlavour _flavour;
    private readonly OrderedDictionary<string, Node> _variables;

    private MySqlImport(Server server, ImportReport report)
    {
        _server = server;
        _report = report;
        _flavour = MySqlFlavour.Of(server);
        _variables = MySqlVariables.Read(server, _flavour, report);
    }

    private string? DefaultEngine => _variables.GetValueOrDefault("default_storage_engine")?.Text;

    public static List<EngineImport> Engines(Server server, ImportReport report) =>
        new MySqlImport(server, report).Engines();

    private static string? OwnerOf(string variable) =>
        Array.Find(StorageEngines, engine => variable.StartsWith(engine, StringComparison.Ordinal));

    private List<EngineImport> Engines()
    {
        string[] present = [.. StorageEngines.Where(IsSetUp).DefaultIfEmpty("innodb")];
        _report.Account(
            _server.Title,
            [],
            _variables.Keys.Where(name => OwnerOf(name) is { } owner && !present.Contains(owner))
        );
        NoteOtherDefaultEngine();
        return [.. present.Select(Engine)];
    }

    private EngineImport Engine(string storageEngine)
    {
        // Variables such as log_bin belong to the server, and so to every engine.
        (string Name, Node Value)[] variables =
        [
            .. _variables
                .Where(variable => (OwnerOf(variable.Key) ?? storageEngine) == storageEngine)
                .Select(variable => (variable.Key, variable.Value)),
        ];
        EngineImport engine = storageEngine switch
        {
            "innodb" => InnoDb(variables),
            "rocksdb" => MyRocksImport.Engine(_server, _flavour, variables, _report),
            _ => TokuDb(variables),
        };
        engine.SetDefaults(_flavour.ServerDefaults);
        return engine;
    }

    private EngineImport InnoDb((string Name, Node Value)[] variables)
    {
        var engine = new EngineImport(_flavour.IsMySql ? "mysql-8" : "innodb", _server);
        engine.SetAll(variables);
        engine.SetDefaults(_flavour.InnoDbDefaults);
        string other = _flavour.IsMySql ? "innodb for MariaDB" : "mysql-8 for MySQL 8";
        _report.Notes.Add(
            $"{_server.Title}: InnoDB is imported as {engine.Type}, with {_flavour.Name}'s defaults, "
                + $"because {_flavour.Reason}. If that is wrong, change the type to {other}."
        );

        Node? dedicated = _variables.GetValueOrDefault(InnoDbVocabulary.DedicatedServer);
        if (dedicated is null || MySqlVariables.IsOff(dedicated.Text))
        {
            engine.SetDefaultCache("innodb_buffer_pool_size", "128M", _report);
        }
        else if (!engine.Has("innodb_redo_log_capacity") && !engine.Has("innodb_log_file_size"))
        {
            _report.Needed.Add($"engines.logSize: {_server.Title} leaves the size of the redo log to MySQL.");
        }

        return engine;
    }

    private EngineImport TokuDb((string Name, Node Value)[] variables)
    {
        var engine = new EngineImport("tokudb", _server);
        engine.SetAll(variables);
        _report.Notes.Add($"{_server.Title}: TokuDB is imported as tokudb, with Percona Server's defaults.");
        return engine;
    }

    private bool IsSetUp(string engine)
    {
        bool isTurnedOff = MySqlVariables.IsOff(_variables.GetValueOrDefault(engine)?.Text);
        bool hasVariables = _variables.Keys.Any(name => OwnerOf(name) == engine);
        return !isTurnedOff && (hasVariables || Spelling.Same(DefaultEngine ?? "", engine));
    }

    private void NoteOtherDefaultEngine()
    {
        if (DefaultEngine is { } name && !StorageEngines.Any(engine => Spelling.Same(engine, name)))
        {
            _report.Notes.Add(
                $"{_server.Title}: default_storage_engine={Spelling.Shorten(name)} is not modelled, so no figure "
                    + "holds for the tables that use it."
            );
        }
    }
}
