using IndexSim.Core;
using Npgsql;

namespace IndexSim.Referee.Engines.Postgres;

/// <summary>A new cluster in a case's folder. It listens only on a Unix socket in that folder.</summary>
internal sealed class PostgresServer : IDisposable
{
    private const string User = "referee";
    private const int Port = 5432;
    private const int MostStatements = 1000;

    private const string Advice =
        "Install PostgreSQL 15, for example with \"apt install postgresql-15\" or from conda-forge.";

    private static readonly string[] UsualFolders =
    [
        "/usr/lib/postgresql/15/bin",
        "/usr/pgsql-15/bin",
        "/opt/homebrew/opt/postgresql@15/bin",
    ];

    private readonly RealCase _case;
    private readonly string _program = Server.Find("postgres", UsualFolders, Advice);
    private Server? _server;

    public PostgresServer(RealCase realCase, IEnumerable<string> initdbOptions)
    {
        _case = realCase;
        string initdb = Server.Find("initdb", UsualFolders, Advice);
        string[] usual = ["--no-sync", "--no-locale", "--auth=trust", $"--username={User}", $"--pgdata={DataFolder}"];
        Server.RunToEnd(realCase, initdb, [.. usual, .. initdbOptions]);
    }

    public string[] ClientArguments => [$"--host={_case.Folder}", $"--port={Port}", $"--username={User}", "postgres"];

    private string DataFolder => Path.Combine(_case.Folder, "data");

    /// <summary>Starts the server, after a clean shutdown if it was running.</summary>
    public void Start(IEnumerable<string> parameters)
    {
        _server?.Stop("INT");
        _server?.Dispose();
        string[] all =
        [
            .. parameters,
            "listen_addresses=",
            $"port={Port}",
            $"unix_socket_directories={_case.Folder}",
            // The server is killed at the end, so it must keep nothing outside its folder.
            "dynamic_shared_memory_type=mmap",
            $"max_connections={_case.Connections}",
            // Every statement walks an index and is planned once, as the workload means it to be.
            "enable_seqscan=off",
            "enable_bitmapscan=off",
            "enable_sort=off",
            "max_parallel_workers=0",
            "max_parallel_maintenance_workers=0",
            "plan_cache_mode=force_generic_plan",
            "jit=off",
        ];
        _server = new Server(_case, _program, ["-D", DataFolder, .. all.Select(parameter => $"--{parameter}")]);
        _server.WaitUntil(AcceptsConnections);
    }

    public Duration CpuTime() => _server!.CpuTime();

    public NpgsqlConnection Connect()
    {
        var address = new NpgsqlConnectionStringBuilder
        {
            Host = _case.Folder,
            Port = Port,
            Username = User,
            Database = "postgres",
            Pooling = false,
            MaxAutoPrepare = MostStatements,
            AutoPrepareMinUsages = 1,
            SslMode = SslMode.Disable,
            GssEncryptionMode = GssEncryptionMode.Disable,
        };
        var connection = new NpgsqlConnection(address.ConnectionString);
        connection.Open();
        return connection;
    }

    public void Dispose()
    {
        try
        {
            // An immediate shutdown writes nothing more, but does give back the server's shared memory.
            _server?.Stop("QUIT");
        }
        catch (OperationCanceledException)
        {
            // The run was interrupted, which the caller knows.
        }

        _server?.Dispose();
    }

    private bool AcceptsConnections()
    {
        try
        {
            Connect().Dispose();
            return true;
        }
        catch (NpgsqlException)
        {
            return false;
        }
    }
}
