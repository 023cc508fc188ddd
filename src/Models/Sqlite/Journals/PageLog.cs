using IndexSim.Core;
using IndexSim.Models.Embedded;
using IndexSim.Models.Miniatures;

namespace IndexSim.Models.Sqlite.Journals;

/// <summary>
/// SQLite's write-ahead log, after wal.c. A commit appends each of its pages as a frame. Once the log is long enough,
/// the client that commits copies the newest frame of each page to the database, and the log starts again.
/// </summary>
internal sealed class PageLog : IJournal
{
    private const int LogHeader = 32;
    private const int FrameHeader = 24;

    private readonly SqliteSettings _settings;
    private readonly Steps _steps;
    private readonly PageFile _database;
    private readonly JournalFile _log;
    private readonly Dictionary<RealPage, long> _newestFrame = [];
    private long _frames;
    private long _committedFrames;
    private long _checkpoints;

    public PageLog(Store store, SqliteSettings settings, PageFile database)
    {
        _settings = settings;
        _steps = store.Context.Steps;
        _database = database;
        _log = new JournalFile(store.Context, settings.Syncs || settings.Sync == SyncPolicy.Interval);
        SyncTimer.AddTo(store, _log.Sync);
    }

    public double? Checkpoints =>
        _settings.CheckpointPages > 0 ? _checkpoints + ((double)_committedFrames / _settings.CheckpointPages) : null;

    public bool TryRead(RealPage page)
    {
        bool isInLog = _newestFrame.ContainsKey(page);
        if (isInLog)
        {
            ReadFrame();
        }

        return isInLog;
    }

    public void Spill(RealPage page) => Add(page);

    public void Add(RealPage page)
    {
        // A frame that this transaction has spilled is of no use to any reader, so it is replaced.
        if (_newestFrame.TryGetValue(page, out long frame) && frame >= _committedFrames)
        {
            _log.Overwrite(_settings.PageSize);
            return;
        }

        if (_frames == 0)
        {
            // The new header makes the old frames void, so it has to be durable before any of them is overwritten.
            _log.Append(LogHeader);
            _log.Sync();
        }

        _log.Append(FrameHeader + _settings.PageSize);
        _newestFrame[page] = _frames++;
    }

    public void Commit()
    {
        _committedFrames = _frames;
        if (_settings.SyncsCommits)
        {
            _log.Sync();
        }

        if (_settings.CheckpointPages > 0 && _frames >= _settings.CheckpointPages)
        {
            Checkpoint();
        }
    }

    private void Checkpoint()
    {
        _log.Sync();
        foreach (RealPage page in _newestFrame.Keys)
        {
            ReadFrame();
            _database.Queue(page);
        }

        _database.Write(Cause.Checkpoint);
        if (_settings.Syncs)
        {
            _database.Sync();
        }

        _checkpoints++;
        _newestFrame.Clear();
        _frames = 0;
        _committedFrames = 0;
        _log.Rewind();
    }

    // The log was written moments ago, so the operating system is assumed to have it in memory.
    private void ReadFrame() => _steps.Compute(_steps.Cpu.IoCall.Nanoseconds);
}
