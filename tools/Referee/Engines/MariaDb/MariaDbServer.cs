using IndexSim.Core;
using MySqlConnector;

namespace IndexSim.Referee.Engines.MariaDb;

/// <summary>
/// One run of a MariaDB server on a case's folder. It reads no option file, and listens only on a socket in that
/// folder, which no other account can enter. It therefore needs no accounts, and no system tables.
/// </summary>
internal sealed class MariaDbServer : IDisposable
{
    private const string Database = "referee";

    private readonly Server _server;
    private readonly string _socket;
    private readonly List<MariaDbSession> _sessions = [];

    public MariaDbServer(RealCase realCase, IEnumerable<string> arguments)
    {
        string program = Server.Find(
            "mariadbd",
            ["/usr/sbin", "/usr/libexec", "/usr/local/sbin"],
            "Install MariaDB 10.11, on Debian with: apt-get install mariadb-server"
        );
        _socket = Path.Combine(realCase.Folder, "socket");
        TableFolder = Path.Combine(realCase.Folder, Database);
        string[] isolation =
        [
            "--no-defaults",
            $"--datadir={realCase.Folder}",
            $"--socket={_socket}",
            "--skip-networking",
            "--skip-grant-tables",
            $"--max-connections={realCase.Connections}",
        ];
        _server = new Server(realCase, program, [.. isolation, .. arguments]);
    }

    public string TableFolder { get; }

    public string[] ClientArguments => ["--no-defaults", "--protocol=socket", $"--socket={_socket}"];

    /// <summary>Opens a connection, once the server takes them. It is closed with the server.</summary>
    public MariaDbSession Connect(bool skipsOptimizer = true)
    {
        var address = new MySqlConnectionStringBuilder
        {
            Server = _socket,
            ConnectionProtocol = MySqlConnectionProtocol.UnixSocket,
            UserID = "referee",
            Pooling = false,
            SslMode = MySqlSslMode.None,
        };
        var connection = new MySqlConnection(address.ConnectionString);
        var session = new MariaDbSession(connection, skipsOptimizer);
        _sessions.Add(session);
        _server.WaitUntil(() => File.Exists(_socket) && TryOpen(connection));
        session.Execute($"CREATE DATABASE IF NOT EXISTS {Database}; USE {Database}");
        return session;
    }

    public Duration CpuTime() => _server.CpuTime();

    /// <summary>Stops the server in good order.</summary>
    public void Stop()
    {
        CloseSessions();
        _server.Stop("TERM");
    }

    public void Dispose()
    {
        CloseSessions();
        _server.Dispose();
    }

    private static bool TryOpen(MySqlConnection connection)
    {
        try
        {
            connection.Open();
            return true;
        }
        catch (MySqlException)
        {
            return false;
        }
    }

    private void CloseSessions()
    {
        _sessions.ForEach(session => session.Dispose());
        _sessions.Clear();
    }
}
