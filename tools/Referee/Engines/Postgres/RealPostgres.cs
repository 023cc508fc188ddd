using System.Buffers.Binary;
using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Referee.Engines.Sql;
using Npgsql;

namespace IndexSim.Referee.Engines.Postgres;

/// <summary>PostgreSQL as a server of its own, restarted after the load with the scenario's parameters.</summary>
internal sealed class RealPostgres : SqlEngine
{
    private const int UuidSize = 16;

    // The load is not measured, so it may be as cheap as possible.
    private static readonly string[] LoadParameters =
    [
        "fsync=off",
        "full_page_writes=off",
        .. PostgresOptions.WithoutClock,
    ];

    private readonly PostgresOptions _options;
    private readonly PostgresServer _server;
    private readonly List<SqlSession> _timedClients = [];
    private SqlSession? _client;
    private SqlSession? _monitor;
    private PostgresStatistics? _statistics;
    private PromptVacuum? _vacuum;

    public RealPostgres(RealCase realCase)
        : base(realCase)
    {
        _options = new PostgresOptions(realCase);
        _server = new PostgresServer(realCase, _options.OfInitdb);
        try
        {
            Restart([.. _options.OfServer, .. LoadParameters, "shared_buffers=128MB", "max_wal_size=2GB"]);
            Version = $"PostgreSQL {Session.Scalar<string>("SHOW server_version").Split(' ')[0]}";
        }
        catch
        {
            Dispose();
            throw;
        }
    }

    public override string Version { get; }

    public override bool IsInProcess => false;

    protected override SqlSession Session => _client!;

    public override Counters ReadCounters()
    {
        // The counts of an open transaction cannot be read.
        Commit();
        return _statistics!.Read();
    }

    public override long? PeekSize() => _statistics!.Pages * PostgresOptions.PageSize;

    public override Duration CpuTime() => _server.CpuTime();

    public override (string Script, string[] Arguments) Monitoring() => ("capture-postgres", _server.ClientArguments);

    public override void Dispose()
    {
        Disconnect();
        _server.Dispose();
    }

    protected override SqlSession OpenSession(int client)
    {
        _timedClients.Add(new PostgresSession(_server.Connect()));
        return _timedClients[^1];
    }

    protected override void CreateTable(SqlTable table)
    {
        string columns = string.Concat(table.Fields.Prepend(table.Key).Select(one => $"{one.Name} {TypeOf(one)}, "));
        Define($"CREATE TABLE {table.Name} ({columns}v bytea) {_options.OfTable}");
        if (table.Key.Index.IsDeclared)
        {
            Define($"ALTER TABLE {table.Name} ADD PRIMARY KEY (k) {_options.OfIndex}");
        }

        foreach (SqlColumn field in table.Fields)
        {
            Define($"CREATE INDEX ON {table.Name} ({field.Name}) {_options.OfIndex}");
        }
    }

    protected override void Load(SqlTable table, IReadOnlyList<SqlRow> rows)
    {
        var connection = (NpgsqlConnection)Session.Connection;
        using NpgsqlBinaryImporter copy = connection.BeginBinaryImport($"COPY {table.Name} FROM STDIN (FORMAT binary)");
        foreach (SqlRow row in rows)
        {
            copy.WriteRow([row.Key, .. row.Fields, row.Payload]);
        }

        copy.Complete();
    }

    protected override void FinishLoad()
    {
        Session.Execute("SELECT pg_stat_force_next_flush()");
        Session.Execute("VACUUM");

        // Checkpoints fall on the borders of log segments, so the first interval is whole only if it starts on one.
        Session.Execute("SELECT pg_switch_wal()");
        Restart(_options.OfServer);
        long[] heaps = Numbers(
            """
            SELECT nullif(unnest(ARRAY[oid, reltoastrelid]), 0)::bigint FROM pg_class
            WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace
            """
        );
        long[] indexes = Numbers(
            $"SELECT indexrelid::bigint FROM pg_index WHERE indrelid IN ({string.Join(',', heaps)})"
        );
        _statistics = new PostgresStatistics(Session, _monitor!, [.. heaps, .. indexes]);
        _vacuum = _options.Vacuums ? new PromptVacuum(_monitor!, _statistics, heaps) : null;
    }

    protected override void AfterCommit() => _vacuum?.NoteCommit();

    protected override void FinishJobs(bool isInTransaction) => _vacuum?.EndOperation(isInTransaction);

    protected override object Parameter(SqlColumn column, long key)
    {
        object value = base.Parameter(column, key);
        if (column.Index is { IsSecondary: true, HasRepeatedKeys: false })
        {
            value = Distinct(value, (uint)key);
        }

        return column.Size == UuidSize ? new Guid((byte[])value, bigEndian: true) : value;
    }

    protected override IReadOnlyDictionary<string, double> DescribeTables()
    {
        Session.Execute("CREATE EXTENSION pgstattuple");
        double freePages = Session.Scalar<double>(
            """
            SELECT coalesce(sum((pgstatindex(indexrelid::regclass)).deleted_pages), 0) FROM pg_stat_user_indexes
            """
        );
        string table = Tables[0].Name;
        Dictionary<string, double> shape = new()
        {
            [Metric.DatabaseSize.Name] = (_statistics!.Pages - freePages) * PostgresOptions.PageSize,
            [Metric.HeapPages.Name] = Session.Scalar<double>(
                $"SELECT pg_relation_size('{table}') / {PostgresOptions.PageSize}"
            ),
        };
        if (Tables[0].Key.Index.IsDeclared)
        {
            double OfIndex(string figure) =>
                Session.Scalar<double>($"SELECT {figure} FROM pgstatindex('{table}_pkey')");
            shape[Metric.Height.Name] = OfIndex("tree_level + 1");
            shape[Metric.LeafPages.Name] = OfIndex("leaf_pages");
        }

        return shape;
    }

    // The first 4 B of a field give its place in the index. The next are scattered, with one value for each row.
    private static object Distinct(object field, uint row)
    {
        const uint OddMultiplier = 2654435761;
        uint scattered = unchecked(row * OddMultiplier);
        if (field is byte[] bytes)
        {
            BinaryPrimitives.TryWriteUInt32BigEndian(bytes.AsSpan(sizeof(uint)), scattered);
        }

        return field is long number ? (number & ~(long)uint.MaxValue) | scattered : field;
    }

    private static string TypeOf(SqlColumn column) =>
        column.Size switch
        {
            sizeof(int) => "integer",
            sizeof(long) => "bigint",
            UuidSize => "uuid",
            _ => "bytea",
        };

    private void Define(string statement)
    {
        try
        {
            Session.Execute(statement);
        }
        catch (PostgresException refusal)
        {
            throw RealCase.Unsupported($"PostgreSQL refused a table's options: {refusal.MessageText}.");
        }
    }

    private long[] Numbers(string query) => [.. _monitor!.Query(query).Select(row => row[0]).OfType<long>()];

    private void Restart(IEnumerable<string> parameters)
    {
        Disconnect();
        _server.Start(parameters);
        _client = new BatchingSession(_server.Connect());
        _monitor = new BatchingSession(_server.Connect());
    }

    private void Disconnect()
    {
        _timedClients.ForEach(session => session.Dispose());
        _client?.Dispose();
        _monitor?.Dispose();
        _client = null;
        _monitor = null;
    }
}
