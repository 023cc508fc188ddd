using System.Buffers.Binary;
using IndexSim.Core;

namespace IndexSim.Referee.Engines.Sql;

/// <summary>
/// A real engine that speaks SQL. A workload works index by index: it reads a row, writes it, and then mends each
/// secondary index. This gathers those calls into the one statement that an application would send, and sends that
/// when the next one begins. Until then, <see cref="SqlIndex"/> answers from its own copy of the keys.
/// </summary>
internal abstract class SqlEngine(RealCase realCase) : RealEngine
{
    private const int RowsPerLoad = 1000;

    private readonly List<SqlTable> _tables = [];
    private readonly ValueFormat _values = new(realCase.Spec);
    private readonly List<SqlRow> _loading = [];
    private SqlTable? _loadingTable;
    private bool _isLoading;
    private readonly List<SqlClient> _clients = [];
    private SqlClient? _client;

    /// <summary>The statement that is being gathered.</summary>
    public Statement? Pending { get; private set; }

    /// <summary>The first has the primary index whose shape a result describes.</summary>
    protected IReadOnlyList<SqlTable> Tables => _tables;

    /// <summary>The rows that have been inserted, updated or deleted since the load.</summary>
    protected long RowsChanged { get; private set; }

    /// <summary>The connection on which the workload runs.</summary>
    protected abstract SqlSession Session { get; }

    private SqlClient Client => _client ??= new SqlClient(() => Session, defers: false);

    public sealed override IIndex Open(IndexSpec spec)
    {
        if (!spec.IsSecondary)
        {
            _tables.Add(new SqlTable($"t{_tables.Count}", spec));
            return new SqlIndex(this, _tables[^1], _tables[^1].Key);
        }

        if (spec.ValueSize > 0)
        {
            throw RealCase.Unsupported("The referee does not build an SQL index that covers other columns.");
        }

        SqlTable table = _tables[^1];
        table.Fields.Add(new SqlColumn($"s{table.Fields.Count}", spec.KeySize - spec.PrimaryKeySize, spec));
        return new SqlIndex(this, table, table.Fields[^1]);
    }

    public sealed override void BeginLoad()
    {
        _tables.ForEach(CreateTable);
        _isLoading = true;
    }

    public sealed override void EndLoad(bool compact)
    {
        SendLoadedRows();
        _isLoading = false;
        FinishLoad();
    }

    public sealed override void Commit()
    {
        // A transaction of one statement needs no BEGIN and COMMIT of its own.
        Send(isLastOfTransaction: true);
        if (Client.IsInTransaction)
        {
            Execute("COMMIT");
            Client.IsInTransaction = false;
        }

        if (!realCase.IsTimed)
        {
            AfterCommit();
        }
    }

    public sealed override void Connect(int clients)
    {
        while (_clients.Count < clients)
        {
            SqlSession session = OpenSession(_clients.Count);
            _clients.Add(new SqlClient(() => session, defers: true));
        }
    }

    public sealed override RealClient Serve(int client)
    {
        _client = _clients[client];
        return _client;
    }

    public sealed override void EndOperation()
    {
        Send();
        if (!_isLoading && !realCase.IsTimed)
        {
            FinishJobs(Client.IsInTransaction);
        }
    }

    public sealed override IReadOnlyDictionary<string, double> Describe()
    {
        Commit();
        return DescribeTables();
    }

    /// <summary>Sends the statement that was being gathered, and starts another.</summary>
    public void Begin(Statement statement)
    {
        // An UPDATE or a DELETE reads its row itself.
        bool isOwnRead = Pending is Select read && statement is Change change && read.Row == change.Row;
        if (!isOwnRead)
        {
            Send();
        }

        Pending = statement;
    }

    /// <summary>A connection for one client of a timed case, on which each statement is a round trip.</summary>
    protected abstract SqlSession OpenSession(int client);

    /// <summary>Creates a table, with those of its indexes that are there during the load.</summary>
    protected abstract void CreateTable(SqlTable table);

    /// <summary>Builds the other indexes, and leaves pages clean, the cache cold and no work pending.</summary>
    protected abstract void FinishLoad();

    /// <inheritdoc cref="RealEngine.Describe"/>
    protected abstract IReadOnlyDictionary<string, double> DescribeTables();

    /// <summary>Called after each commit of the workload.</summary>
    protected virtual void AfterCommit() { }

    /// <summary>Called after each operation, to wait for the background work that is due.</summary>
    protected virtual void FinishJobs(bool isInTransaction) { }

    /// <summary>Loads rows in the order given, as one transaction.</summary>
    protected virtual void Load(SqlTable table, IReadOnlyList<SqlRow> rows)
    {
        Session.Execute("BEGIN");
        foreach (SqlRow row in rows)
        {
            Session.Insert(table, row);
        }

        Session.Execute("COMMIT");
    }

    /// <summary>A workload's key as the column holds it: an int, a long or bytes.</summary>
    protected virtual object Parameter(SqlColumn column, long key)
    {
        ReadOnlySpan<byte> bytes = column.Format.Spell(key)[..column.Size];
        return column.Size switch
        {
            sizeof(int) => BinaryPrimitives.ReadInt32BigEndian(bytes),
            sizeof(long) => BinaryPrimitives.ReadInt64BigEndian(bytes),
            _ => bytes.ToArray(),
        };
    }

    private void Send(bool isLastOfTransaction = false)
    {
        Statement? statement = Pending;
        Pending = null;
        if (statement is Change && !_isLoading && !Client.IsInTransaction && !isLastOfTransaction)
        {
            Execute("BEGIN");
            Client.IsInTransaction = true;
        }

        if (statement is null)
        {
            return;
        }

        Func<SqlSession, int> send = Sender(statement);
        SqlClient client = Client;
        client.Call(() =>
        {
            int rows = send(client.Session);

            // Clients that overtake each other may find other rows than the workload expects.
            if (!client.Defers)
            {
                client.Session.CheckRows(rows, statement.Rows);
            }
        });
        RowsChanged += statement is Change && !_isLoading ? statement.Rows : 0;
    }

    private void Execute(string sql)
    {
        SqlSession session = Client.Session;
        Client.Call(() => session.Execute(sql));
    }

    // What it returns gives the number of rows that the statement read or changed.
    private Func<SqlSession, int> Sender(Statement statement)
    {
        object key = statement is Scan from ? Parameter(from.Column, from.Key) : KeyOf(statement);
        return statement switch
        {
            Scan scan => session => session.Scan(scan.Table, scan.Column, key, scan.Rows),
            Delete => session => session.Delete(statement.Table, key),
            Write write => Sender(write),
            _ => session => session.Select(statement.Table, key),
        };
    }

    private Func<SqlSession, int> Sender(Write write)
    {
        SqlTable table = write.Table;
        object?[] fields = new object?[table.Fields.Count];
        foreach ((SqlColumn column, long key) in write.Fields)
        {
            fields[table.Fields.IndexOf(column)] = Parameter(column, key);
        }

        var row = new SqlRow(KeyOf(write), fields, _values.Draw(table.PayloadSize(write.ValueSize)).ToArray())
        {
            KeepsPayload = write.KeepsPayload,
        };
        if (!_isLoading)
        {
            return session => write.IsNew ? session.Insert(table, row) : session.Update(table, row);
        }

        if (_loadingTable != table || _loading.Count == RowsPerLoad)
        {
            SendLoadedRows();
        }

        _loadingTable = table;
        _loading.Add(row);
        return _ => 1;
    }

    private void SendLoadedRows()
    {
        if (_loading.Count > 0)
        {
            Load(_loadingTable!, _loading);
            _loading.Clear();
        }
    }

    private object KeyOf(Statement statement) => Parameter(statement.Table.Key, statement.Key);
}
