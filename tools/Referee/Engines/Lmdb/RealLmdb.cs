using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Models.Lmdb;
using IndexSim.Studies.Reading;
using IndexSim.Studies.Settings;
using LightningDB;

namespace IndexSim.Referee.Engines.Lmdb;

/// <summary>
/// LMDB in this process. Its sizes are its own statistics, and its writes are those that Linux counts for the thread.
/// Its reads are faults on a mapping, in memory that the referee cannot limit. They are therefore given only while the
/// file fits in the case's cache, and a fault fetches just one of LMDB's pages.
/// </summary>
internal sealed class RealLmdb : RealEngine
{
    // This is only address space.
    private const long MapSize = Size.TiB;

    private const int MostDatabases = 128;

    private static readonly (string Option, EnvironmentOpenFlags Flag)[] Flags =
    [
        ("MDB_NOSYNC", EnvironmentOpenFlags.NoSync),
        ("MDB_NOMETASYNC", EnvironmentOpenFlags.NoMetaSync),
        ("MDB_NORDAHEAD", EnvironmentOpenFlags.NoReadAhead),
        ("MDB_NOMEMINIT", EnvironmentOpenFlags.NoMemoryInitialization),
    ];

    private readonly RealCase _case;
    private readonly LmdbSettings _settings;
    private readonly DataFile _file;
    private readonly List<DatabaseIndex> _indexes = [];
    private LightningEnvironment _environment;
    private bool _isCold;
    private LightningTransaction? _transaction;
    private long? _writtenAtBegin;
    private long? _bytesWritten = 0;
    private long? _pageWrites = 0;

    public RealLmdb(RealCase realCase)
    {
        _case = realCase;
        _settings = (LmdbSettings)realCase.Spec.Engine;
        if (Array.Find(["MDB_WRITEMAP", "MDB_DUPSORT", "MDB_DUPFIXED"], IsOn) is { } option)
        {
            throw RealCase.Unsupported($"The referee cannot measure LMDB with {option}.");
        }

        LmdbLibrary.Require();
        _file = new DataFile(realCase.Folder);
        OpenEnvironment().Dispose();
        _file.SetPageSize(_settings.PageSize);
        _environment = OpenEnvironment();
    }

    public override string Version => _environment.Version.Version!.Split(':')[0];

    /// <summary>The open transaction, or else a new one that only reads and ends with the operation.</summary>
    public LightningTransaction Reader =>
        _transaction ??= _environment.BeginTransaction(TransactionBeginFlags.ReadOnly);

    public LightningTransaction Writer
    {
        get
        {
            EndReading();
            if (_transaction is null)
            {
                _writtenAtBegin = ThreadIo.BytesWritten();
                _transaction = _environment.BeginTransaction();
            }

            return _transaction;
        }
    }

    private bool HasNames => _settings.NamedDatabases || _indexes.Count > 1;

    public override IIndex Open(IndexSpec spec)
    {
        _indexes.Add(new DatabaseIndex(this, spec, new ValueFormat(_case.Spec), IsOn("MDB_APPEND")));
        return _indexes[^1];
    }

    public override void BeginLoad() => OpenDatabases();

    public override void EndLoad(bool compact)
    {
        Commit();
        _environment.Dispose();
        bool faultsSinglePages = IsOn("MDB_NORDAHEAD") && _settings.PageSize == Environment.SystemPageSize;
        bool isEvicted = faultsSinglePages && _file.TryEvict();

        // A file system in memory evicts nothing, which shows when LMDB reads the meta pages.
        long? fetched = ThreadIo.BytesFetched();
        _environment = OpenEnvironment();
        _isCold = isEvicted && ThreadIo.BytesFetched() > fetched;
        OpenDatabases();
        Commit();
    }

    public override void Commit()
    {
        EndReading();
        if (_transaction is null)
        {
            return;
        }

        Check(_transaction.Commit());
        _transaction.Dispose();
        _transaction = null;

        // LMDB writes whole pages and then the start of a meta page, for which the device gets a page of the OS.
        long? written = ThreadIo.BytesWritten() - _writtenAtBegin;
        _pageWrites += (written + _settings.PageSize - 1) / _settings.PageSize;
        _bytesWritten += written is { } bytes ? Size.RoundUp(bytes, Math.Min(_settings.PageSize, Size.Page)) : null;
    }

    public override void EndOperation() => EndReading();

    public override Counters ReadCounters() =>
        new()
        {
            Reads = PeekReads(),
            PageWrites = _pageWrites,
            DataBytesWritten = _bytesWritten,
        };

    public override long? PeekReads()
    {
        bool fits = _environment.Info.LastPageNumber * _settings.PageSize < _case.CacheBytes;
        return _isCold && fits ? ThreadIo.BytesFetched() / _settings.PageSize : null;
    }

    public override long? PeekSize()
    {
        static long Pages(Stats tree) => tree.BranchPages + tree.LeafPages + tree.OverflowPages;
        long main = HasNames ? Pages(_environment.EnvironmentStats) : 0;
        long trees = _indexes.Sum(index => Pages(Reader.GetStats(index.Database)));
        EndReading();
        return (DataFile.MetaPages + main + trees) * _settings.PageSize;
    }

    public override IReadOnlyDictionary<string, double> Describe()
    {
        Stats primary = Reader.GetStats(_indexes[0].Database);
        return new Dictionary<string, double>
        {
            [Metric.DatabaseSize.Name] = PeekSize()!.Value,
            [Metric.Height.Name] = primary.BTreeDepth,
            [Metric.LeafPages.Name] = primary.LeafPages,
        };
    }

    public override void Dispose()
    {
        _indexes.ForEach(index => index.EndScan());
        _transaction?.Dispose();
        _environment.Dispose();
    }

    /// <summary>Returns whether the call found its key.</summary>
    public static bool Check(MDBResultCode code) =>
        code is MDBResultCode.Success or MDBResultCode.NotFound
            ? code == MDBResultCode.Success
            : throw RealCase.Unsupported($"LMDB refused a call: {code}.");

    private bool IsOn(string option) => _case.Options[option] is Node value && ValueReader.ReadFlag(value.Text);

    private LightningEnvironment OpenEnvironment()
    {
        var limits = new EnvironmentConfiguration { MapSize = MapSize, MaxDatabases = MostDatabases };
        var environment = new LightningEnvironment(_case.Folder, limits);
        IEnumerable<EnvironmentOpenFlags> flags = Flags.Where(one => IsOn(one.Option)).Select(one => one.Flag);
        environment.Open(flags.Aggregate(EnvironmentOpenFlags.None, (all, flag) => all | flag));
        return environment;
    }

    private void OpenDatabases()
    {
        var create = new DatabaseConfiguration { Flags = DatabaseOpenFlags.Create };
        foreach ((int number, DatabaseIndex index) in _indexes.Index())
        {
            index.Database = HasNames ? Writer.OpenDatabase($"index{number:000}", create) : Writer.OpenDatabase();
        }
    }

    // A reader that stayed open would keep freed pages from being used again.
    private void EndReading()
    {
        _indexes.ForEach(index => index.EndScan());
        if (_transaction is { IsReadOnly: true })
        {
            _transaction.Dispose();
            _transaction = null;
        }
    }
}
