using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Models;
using IndexSim.Referee.Engines.Sql;

namespace IndexSim.Referee.Engines.MariaDb;

/// <summary>
/// InnoDB in a MariaDB server. The rows are loaded in one run of the server, and the workload plays in a second one,
/// which starts with clean pages and an empty pool.
/// </summary>
internal sealed class MariaDbEngine : SqlEngine
{
    // A longer column would not fit in the 65,535 B that the server allows a row.
    private const int LongestVarbinary = 60_000;

    // In a shorter column, every length would take one byte. The preset gives two to a value of 128 B or more.
    private const int ShortestVarbinary = 256;

    private readonly RealCase _case;
    private readonly ClusteredBTreeSettings _settings;
    private readonly MariaDbOptions _options;
    private MariaDbServer _server;
    private MariaDbSession _session;
    private PurgeGate? _purge;
    private OldPageDelay? _delay;
    private long _purgedAt;

    public MariaDbEngine(RealCase realCase)
        : base(realCase)
    {
        _case = realCase;
        _settings = (ClusteredBTreeSettings)realCase.Spec.Engine;
        if (_settings.Binlog)
        {
            throw RealCase.Unsupported("The referee runs MariaDB without a binary log. Leave log_bin out.");
        }

        _options = new MariaDbOptions(realCase, HasOldPageDelay);
        _server = new MariaDbServer(realCase, _options.Loader);
        try
        {
            _session = _server.Connect();
            Version = $"InnoDB (MariaDB {_session.Scalar<string>("SELECT VERSION()").Split('-')[0]})";
        }
        catch
        {
            _server.Dispose();
            throw;
        }
    }

    public override string Version { get; }

    public override bool IsInProcess => false;

    protected override SqlSession Session => _session;

    private bool HasOldPageDelay => _settings.CachePolicy == CachePolicy.Midpoint;

    // A log that is synced at each commit is padded and written again, which the server does not count.
    public override Counters ReadCounters() =>
        new()
        {
            Reads = _session.Status("Innodb_buffer_pool_reads") - _purge!.Reads,
            PageWrites = _session.Status("Innodb_buffer_pool_pages_flushed"),
            DataBytesWritten = _session.Status("Innodb_data_written"),
            LogBytesWritten = _settings.Sync == SyncPolicy.Commit ? null : _session.Status("Innodb_lsn_current"),
        };

    public override Duration CpuTime() => _server.CpuTime();

    public override (string Script, string[] Arguments) Monitoring() => ("capture-mysql", _server.ClientArguments);

    public override void Dispose() => _server.Dispose();

    protected override SqlSession OpenSession(int client) => _server.Connect(skipsOptimizer: false);

    protected override void CreateTable(SqlTable table)
    {
        int longest = Math.Max(ShortestVarbinary, table.PayloadSize(table.Key.Index.LargestValue));
        List<string> parts =
        [
            .. table.Fields.Prepend(table.Key).Select(column => $"{column.Name} {TypeOf(column)} NOT NULL"),
            longest > LongestVarbinary ? "v LONGBLOB NOT NULL" : $"v VARBINARY({longest}) NOT NULL",
            "PRIMARY KEY (k)",
            .. table.Fields.Where(column => !IsBuiltAfterLoad(column)).Select(column => $"KEY ({column.Name})"),
        ];
        Session.Execute($"CREATE TABLE {table.Name} ({string.Join(", ", parts)}) {_options.Table}");
    }

    protected override void Load(SqlTable table, IReadOnlyList<SqlRow> rows)
    {
        IEnumerable<string> tuples =
            from row in rows
            select string.Join(',', row.Fields.Prepend(row.Key).Append(row.Payload).Select(MariaDbSession.Literal));
        Session.Execute($"INSERT INTO {table.Name} VALUES ({string.Join("),(", tuples)})");
    }

    protected override void FinishLoad()
    {
        BuildIndexes();
        if (_case.CaptureFolder is not null)
        {
            // The server finds the performance schema's tables by itself, once their folder is there.
            Directory.CreateDirectory(Path.Combine(_case.Folder, "performance_schema"));
        }

        _server.Stop();
        _server.Dispose();
        _server = new MariaDbServer(_case, _case.IsTimed ? _options.Timed : _options.Counted);
        _session = _server.Connect();
        RequirePoolSize();

        foreach (SqlTable table in Tables)
        {
            // The server forgets a table's merge threshold when it restarts.
            if (_options.Comment is { } comment)
            {
                Session.Execute($"ALTER TABLE {table.Name} COMMENT='{comment}'");
            }

            // Opening a table samples its pages, which is better done before the first operation.
            Session.Query($"SELECT k FROM {table.Name} LIMIT 1");
        }

        if (_case.IsTimed)
        {
            return;
        }

        _purge = new PurgeGate(_server.Connect(), _case.Cancellation);
        long delay = (long)(_settings.Order.OldPageTime / _settings.Order.UntimedOperation);
        _delay = HasOldPageDelay ? new OldPageDelay(_session, delay) : null;
    }

    protected override void FinishJobs(bool isInTransaction) => _delay?.EndOperation();

    protected override void AfterCommit()
    {
        if (_settings.Purge && RowsChanged - _purgedAt >= _settings.UndoLog.PurgeBatch)
        {
            _purgedAt = RowsChanged;
            _purge!.LetThrough(whileWaiting: () => _delay?.Hold());
        }
    }

    protected override IReadOnlyDictionary<string, double> DescribeTables()
    {
        int pageSize = Session.Scalar<int>("SELECT @@innodb_page_size");
        string[] names = [.. Tables.Select(table => table.Name)];

        // This writes the tables' dirty pages, and keeps the files as they are until the connection closes.
        Session.Execute($"FLUSH TABLES {string.Join(", ", names)} FOR EXPORT");
        if (_settings.Pages is { PageCompression: not Codec.None, CachesCompressed: false })
        {
            // The headers of such pages are compressed too.
            return new Dictionary<string, double>();
        }

        Tablespace[] files = [.. names.Select(name => new Tablespace($"{_server.TableFolder}/{name}.ibd", pageSize))];
        return new Dictionary<string, double>
        {
            [Metric.DatabaseSize.Name] = files.Sum(file => file.Bytes),
            [Metric.Height.Name] = files[0].PrimaryHeight,
            [Metric.LeafPages.Name] = files[0].PrimaryLeaves,
        };
    }

    private static string TypeOf(SqlColumn column) =>
        column.Size switch
        {
            sizeof(int) => "INT",
            sizeof(long) => "BIGINT",
            <= byte.MaxValue => $"BINARY({column.Size})",
            _ => $"VARBINARY({column.Size})",
        };

    private bool IsBuiltAfterLoad(SqlColumn column) =>
        _settings.Pages.SecondaryLoadFill is not null && !column.Index.IsLoadedWithRows;

    private void BuildIndexes()
    {
        foreach (SqlTable table in Tables)
        {
            foreach (SqlColumn column in table.Fields.Where(IsBuiltAfterLoad))
            {
                int percent = (int)Math.Round(100 * _settings.Pages.SecondaryLoadFill!.Value);
                Session.Execute($"SET GLOBAL innodb_fill_factor = {percent}");
                Session.Execute($"CREATE INDEX {column.Name} ON {table.Name} ({column.Name})");
            }
        }
    }

    private void RequirePoolSize()
    {
        long size = Session.Scalar<long>("SELECT @@innodb_buffer_pool_size");
        if (Math.Abs(size - _case.CacheBytes) >= Size.MiB)
        {
            throw RealCase.Unsupported(
                $"MariaDB took a pool of {Size.Text(size)} when it was asked for {Size.Text(_case.CacheBytes)}."
            );
        }
    }
}
