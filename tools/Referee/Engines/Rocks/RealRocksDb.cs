using System.Globalization;
using System.Text.RegularExpressions;
using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Models;
using RocksDbSharp;

namespace IndexSim.Referee.Engines.Rocks;

/// <summary>
/// RocksDB in this process, with a column family for each index and a write batch for each transaction. Unless the
/// case is timed, it waits after each batch until no flush or compaction is left.
/// </summary>
internal sealed partial class RealRocksDb : RealEngine
{
    // Places in the C API's list of a thread's performance counters.
    private const int BlockReads = 2;
    private const int BlobReads = 70;
    private const int CountingLevel = 2;

    private readonly RocksDbOptions _options;
    private readonly string _folder;
    private readonly ValueFormat _values;
    private readonly List<FamilyIndex> _indexes = [];
    private readonly List<ColumnFamilyHandle> _families = [];
    private readonly RocksClient _loader = new(defers: false);
    private readonly List<RocksClient> _clients = [];
    private readonly WriteOptions _writing = new();
    private readonly bool _hasLog;
    private readonly bool _isTimed;
    private readonly bool _syncs;
    private readonly nint _waiting = Native.Instance.rocksdb_wait_for_compact_options_create();
    private readonly nint _threadCounters = Native.Instance.rocksdb_perfcontext_create();
    private RocksDb _database = null!;
    private bool _isLoading;

    public RealRocksDb(RealCase realCase)
    {
        _options = new RocksDbOptions(realCase);
        _values = new ValueFormat(realCase.Spec);
        var settings = (StoreSettings)realCase.Spec.Engine;
        _hasLog = settings.Wal;
        _isTimed = realCase.IsTimed;
        _syncs = _hasLog && settings.Sync == SyncPolicy.Commit;
        _folder = realCase.Folder;
        Client = _loader;
        if (settings.Sync == SyncPolicy.Interval || (_syncs && !_isTimed))
        {
            throw RealCase.Unsupported(
                "The referee syncs RocksDB's log only at each commit, and only in a timed case."
            );
        }

        if (_isTimed && !settings.DirectIo && realCase.Spec.Host.Memory is null)
        {
            throw RealCase.Unsupported(
                "To time RocksDB, give it use_direct_reads, or host.memory to cache all its files."
            );
        }

        if (!_isTimed)
        {
            Native.Instance.rocksdb_set_perf_level(CountingLevel);
        }
    }

    /// <summary>The client whose calls the workload is making.</summary>
    public RocksClient Client { get; private set; }

    public override string Version
    {
        get
        {
            string written = File.ReadAllText(Directory.GetFiles(_folder, "OPTIONS-*")[0]);
            return $"RocksDB {StatedVersion().Match(written).Groups[1].Value}";
        }
    }

    public override (string Script, string[] Arguments) Monitoring() => ("capture-rocksdb", [_folder]);

    public override IIndex Open(IndexSpec spec)
    {
        ColumnFamilyHandle family = CreateFamily(_options.Family(spec));
        _families.Add(family);
        if (_isTimed)
        {
            return new DeferredFamily(this, _database, family, new KeyFormat(spec), _values);
        }

        _indexes.Add(new FamilyIndex(_database, family, _loader.Batch, new KeyFormat(spec), _values));
        return _indexes[^1];
    }

    // As in the model, the load is not logged.
    public override void BeginLoad()
    {
        _isLoading = true;
        _writing.DisableWal(1);
    }

    public override void EndLoad(bool compact)
    {
        var flushing = new FlushOptions().SetWaitForFlush(true);
        foreach (ColumnFamilyHandle family in _families)
        {
            Native.Instance.rocksdb_flush_cf(_database.Handle, flushing.Handle, family.Handle);
            WaitForJobs();
            if (compact)
            {
                _database.CompactRange((byte[]?)null, null, family);
                WaitForJobs();
            }
        }

        _isLoading = false;
        _writing.DisableWal(_hasLog ? 0 : 1).SetSync(_syncs);
    }

    public override void Commit()
    {
        WriteBatch batch = Client.Batch;
        Client.Call(() =>
        {
            _database.Write(batch, _writing);
            batch.Clear();
        });
        _indexes.ForEach(index => index.ForgetUncommitted());
        if (!Client.Defers)
        {
            WaitForJobs();
        }
    }

    public override void Connect(int clients)
    {
        while (_clients.Count < clients)
        {
            _clients.Add(new RocksClient(defers: true));
        }
    }

    public override RealClient Serve(int client)
    {
        Client = _clients[client];
        return Client;
    }

    public override void Settle() => WaitForJobs();

    public override Duration? TimeStalled()
    {
        GroupCollection time = StatedStall().Match(_database.GetProperty("rocksdb.dbstats")).Groups;
        double Part(int number) => double.Parse(time[number].Value, CultureInfo.InvariantCulture);
        return Duration.FromSeconds((((Part(1) * 60) + Part(2)) * 60) + Part(3));
    }

    public override void EndOperation()
    {
        _indexes.ForEach(index => index.EndScan());
        if (_isLoading)
        {
            Commit();
        }
    }

    public override Counters ReadCounters()
    {
        string statistics = _options.Database.GetStatisticsString();
        long Count(string ticker) => Number(Regex.Match(statistics, $@"{ticker} COUNT : (\d+)"));

        // The log is all that the client's thread writes. RocksDB's own count leaves out each record's header.
        long logged = Number(BytesWritten().Match(File.ReadAllText("/proc/thread-self/io")));
        return new Counters
        {
            Reads = PeekReads(),
            DataBytesWritten = Count("rocksdb.flush.write.bytes") + Count("rocksdb.compact.write.bytes"),
            LogBytesWritten = _hasLog ? logged : 0,
        };
    }

    public override long? PeekReads() =>
        (long)Native.Instance.rocksdb_perfcontext_metric(_threadCounters, BlockReads)
        + (long)Native.Instance.rocksdb_perfcontext_metric(_threadCounters, BlobReads);

    public override long? PeekSize() =>
        _indexes.Sum(index => Property(index, "live-sst-files-size") + Property(index, "live-blob-file-size"));

    public override IReadOnlyDictionary<string, double> Describe()
    {
        // After two lines of headings, each level has a line that starts with its number and its count of files.
        string[] lines = _database.GetProperty("rocksdb.levelstats", _indexes[0].Family).Trim().Split('\n');
        long[] files = [.. lines.Skip(2).Select(line => Number(FilesInLevel().Match(line)))];
        return new Dictionary<string, double>
        {
            [Metric.DatabaseSize.Name] = PeekSize()!.Value,
            [Metric.Runs.Name] = files[0] + files.Skip(1).Count(count => count > 0),
            [Metric.Files.Name] = files.Sum(),
        };
    }

    public override void Dispose()
    {
        _indexes.ForEach(index => index.EndScan());
        _loader.Dispose();
        _clients.ForEach(client => client.Dispose());
        _database?.Dispose();
        Native.Instance.rocksdb_wait_for_compact_options_destroy(_waiting);
        Native.Instance.rocksdb_perfcontext_destroy(_threadCounters);
    }

    private static long Number(Match match) => long.Parse(match.Groups[1].Value, CultureInfo.InvariantCulture);

    [GeneratedRegex(@"rocksdb_version=(\S+)")]
    private static partial Regex StatedVersion();

    [GeneratedRegex(@"Cumulative stall: (\d+):(\d+):([\d.]+)")]
    private static partial Regex StatedStall();

    [GeneratedRegex(@"wchar: (\d+)")]
    private static partial Regex BytesWritten();

    [GeneratedRegex(@"^\s*\d+\s+(\d+)")]
    private static partial Regex FilesInLevel();

    // The first index takes the default family, since a second family, even an empty one, brings a limit on the log.
    private ColumnFamilyHandle CreateFamily(ColumnFamilyOptions options)
    {
        try
        {
            if (_families.Count > 0)
            {
                return _database.CreateColumnFamily(options, $"index {_families.Count}");
            }

            _database = RocksDb.Open(_options.Database, _folder, new ColumnFamilies(options));
            return _database.GetDefaultColumnFamily();
        }
        catch (RocksDbException refusal)
        {
            throw RealCase.Unsupported($"RocksDB refuses these options. {refusal.Message}");
        }
    }

    private long Property(FamilyIndex index, string name) =>
        long.Parse(_database.GetProperty($"rocksdb.{name}", index.Family), CultureInfo.InvariantCulture);

    private void WaitForJobs() => Native.Instance.rocksdb_wait_for_compact(_database.Handle, _waiting);
}
