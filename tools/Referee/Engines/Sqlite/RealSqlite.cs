using IndexSim.Core.Metrics;
using IndexSim.Models.Sqlite;
using IndexSim.Referee.Engines.Sql;
using IndexSim.Studies;
using IndexSim.Studies.Reading;
using Microsoft.Data.Sqlite;
using SQLitePCL;

namespace IndexSim.Referee.Engines.Sqlite;

/// <summary>
/// SQLite in this process, on one connection. SQLite counts its cache's misses, and the pages that the cache writes: to
/// the log in WAL mode, and else to the database. The rest of what the thread writes went to the other file.
/// </summary>
internal sealed class RealSqlite : SqlEngine
{
    private const int FrameHeader = 24;

    // These options are not pragmas, or are set from the case.
    private static readonly string[] OwnOptions = ["without_rowid", "page_size", "cache_size"];

    private readonly RealCase _case;
    private readonly SqliteSettings _settings;
    private readonly string _path;
    private readonly Dictionary<SqlColumn, Rowids> _rowids = [];
    private SqlSession _session;
    private bool _hasLog;

    public RealSqlite(RealCase realCase)
        : base(realCase)
    {
        _case = realCase;
        _settings = (SqliteSettings)realCase.Spec.Engine;
        _path = Path.Combine(realCase.Folder, "data.db");
        _session = Connect();

        // The load is not measured, and none of these changes the trees that it leaves.
        Set("page_size", _settings.PageSize);
        Set("journal_mode", "OFF");
        Set("synchronous", "OFF");
        Set("cache_size", -256 * 1024);
    }

    public override string Version => $"SQLite {Session.Connection.ServerVersion}";

    protected override SqlSession Session => _session;

    public override Counters ReadCounters()
    {
        long? written = ThreadIo.BytesWritten();
        long pages = Status(raw.SQLITE_DBSTATUS_CACHE_WRITE);
        long? logged = _hasLog ? pages * (_settings.PageSize + FrameHeader) : written - (pages * _settings.PageSize);
        long? data = _hasLog ? written - logged : pages * _settings.PageSize;
        return new Counters
        {
            Reads = PeekReads(),
            PageWrites = data / _settings.PageSize,
            DataBytesWritten = data,
            LogBytesWritten = logged,
        };
    }

    public override long? PeekReads() => Status(raw.SQLITE_DBSTATUS_CACHE_MISS);

    public override long? PeekSize() =>
        (Session.Scalar<long>("PRAGMA page_count") - Session.Scalar<long>("PRAGMA freelist_count"))
        * _settings.PageSize;

    public override void Dispose() => _session.Dispose();

    protected override SqlSession OpenSession(int client) =>
        client == 0 ? Session : throw RealCase.Unsupported("The referee times SQLite with one client only.");

    protected override void CreateTable(SqlTable table)
    {
        bool isRowid = !_settings.WithoutRowid && table.Key.Size <= sizeof(long);
        if (isRowid)
        {
            _rowids[table.Key] = new Rowids(_case.Spec, _settings.RowidSize);
        }
        else if (!_settings.WithoutRowid && _settings.RowidSize is not null)
        {
            throw RealCase.Unsupported("SQLite chooses the rowids of a table with a long key. Leave rowidSize out.");
        }

        string key = isRowid ? "k INTEGER PRIMARY KEY" : "k BLOB PRIMARY KEY";
        string fields = string.Concat(table.Fields.Select(field => $"{field.Name} BLOB, "));
        string clause = _settings.WithoutRowid ? " WITHOUT ROWID" : "";
        Session.Execute($"CREATE TABLE {table.Name} ({key}, {fields}v BLOB){clause}");
        foreach (SqlColumn field in table.Fields)
        {
            Session.Execute($"CREATE INDEX {table.Name}_{field.Name} ON {table.Name} ({field.Name})");
        }
    }

    protected override void FinishLoad()
    {
        if (_case.Spec.Data.CompactAfterLoad)
        {
            Session.Execute("VACUUM");
        }

        // A new connection has an empty cache, and SQLite's defaults. The preset's differ from this build's in one.
        _session.Dispose();
        _session = Connect();
        Set("secure_delete", "ON");
        foreach ((string name, Node value) in _case.Options.Members)
        {
            if (!OwnOptions.Any(own => Spelling.Same(own, name)))
            {
                Set(name, value.Text);
            }
        }

        Set("cache_size", _case.CacheBytes / _settings.PageSize);
        _hasLog = Session.Scalar<string>("PRAGMA journal_mode") == "wal";
        CachedOverflow.Apply((SqliteConnection)Session.Connection);
    }

    protected override IReadOnlyDictionary<string, double> DescribeTables()
    {
        Session.Execute("PRAGMA wal_checkpoint(TRUNCATE)");
        long size = PeekSize()!.Value;
        int root = Session.Scalar<int>($"SELECT rootpage FROM sqlite_schema WHERE name = '{Tables[0].Name}'");
        (int height, int leafPages) = TreeCensus.Take(_path, _settings.PageSize, root);
        return new Dictionary<string, double>
        {
            [Metric.DatabaseSize.Name] = size,
            [Metric.Height.Name] = height,
            [Metric.LeafPages.Name] = leafPages,
        };
    }

    protected override object Parameter(SqlColumn column, long key) =>
        _rowids.TryGetValue(column, out Rowids? rowids)
            ? rowids.Of(key)
            : column.Format.Spell(key)[..column.Size].ToArray();

    private static string Quoted(object text) => $"'{$"{text}".Replace("'", "''", StringComparison.Ordinal)}'";

    private SqlSession Connect()
    {
        var address = new SqliteConnectionStringBuilder { DataSource = _path, Pooling = false };
        var connection = new SqliteConnection(address.ConnectionString);
        connection.Open();
        return new SqlSession(connection);
    }

    private void Set(string pragma, object value) => Session.Execute($"PRAGMA {Quoted(pragma)} = {Quoted(value)}");

    private long Status(int counter)
    {
        raw.sqlite3_db_status(((SqliteConnection)Session.Connection).Handle, counter, out int count, out _, 0);
        return count;
    }
}
