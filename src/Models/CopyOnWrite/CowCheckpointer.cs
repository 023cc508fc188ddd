using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>
/// Takes checkpoints: the dirty pages of each level from the leaves up, then a block that names the new roots.
/// </summary>
internal sealed class CowCheckpointer : IWorker, IStorePart
{
    // Writes in flight at once. Assumed.
    private const int Batch = 32;

    private readonly CowPager _pager;
    private readonly Store _store;
    private readonly Steps _steps;
    private readonly long _logSize;

    // What was dirty on a level when its turn came. Later changes wait for the next checkpoint, or this one might never
    // end.
    private readonly Queue<CowPage> _due = new();
    private int _nextLevel;
    private long _startedAt;
    private FileBlock _roots;
    private bool _isWanted;
    private bool _isRunning;
    private bool _isWritten;

    public CowCheckpointer(CowPager pager)
    {
        _pager = pager;
        _store = pager.Store;
        _steps = pager.Store.Context.Steps;
        StoreContext context = _store.Context;
        _logSize = context.Scale.Shrink(pager.Settings.LogSizeFor(context.Data));
        if (!pager.Settings.CheckpointAtCommit)
        {
            context.Background.Add(this);
            if (pager.Settings.CheckpointInterval is { } interval)
            {
                context.Background.Every(context.Scale.Shrink(interval), Request);
            }
        }
    }

    public string Pool => "checkpoint";

    public long OldestUnsaved { get; private set; }

    public long Debt => _pager.DirtyLeafBytes;

    public long WriteCycle => _store.Settings.Wal && !_pager.Settings.CheckpointAtCommit ? _logSize : 0;

    public void Commit()
    {
        if (_pager.Settings.CheckpointAtCommit && !_store.IsLoading)
        {
            Complete();
        }
        else if (_store.Log.Position - _startedAt >= _logSize)
        {
            Request();
        }
    }

    public void EndLoad(bool compact)
    {
        bool fits = _pager.Trees.Sum(tree => tree.Footprint()) <= _store.Context.Memory.Cache;
        _pager.Trees.ForEach(tree => tree.WriteLoad(pack: compact || (fits && _pager.Settings.PackCachedLoad)));
        WriteRoots();
        _pager.File.EndCheckpoint();
    }

    public bool Work()
    {
        if (!_isRunning)
        {
            bool starts = _isWanted && HasDirtyPages();
            _isWanted = false;
            if (!starts)
            {
                return false;
            }

            _isRunning = true;
            _isWritten = false;
            _nextLevel = 0;
            _startedAt = _store.Log.Position;
        }

        if (_isWritten)
        {
            // Only now have the last writes taken their time.
            _pager.File.EndCheckpoint();
            _isRunning = false;
            OldestUnsaved = _startedAt;
            _store.TrimLog();
        }
        else if (_due.Count > 0)
        {
            WriteBatch();
        }
        else if (_nextLevel < _pager.Dirty.Count)
        {
            foreach (CowPage page in _pager.Dirty[_nextLevel++])
            {
                _due.Enqueue(page);
            }
        }
        else
        {
            WriteRoots();
            _isWritten = true;
        }

        return true;
    }

    private void Request()
    {
        _isWanted = true;
        _store.Context.Background.Wake();
    }

    private void Complete()
    {
        _isWanted = true;
        while (Work()) { }
    }

    private bool HasDirtyPages()
    {
        for (int level = 0; level < _pager.Dirty.Count; level++)
        {
            if (_pager.Dirty[level].Count > 0)
            {
                return true;
            }
        }

        // Eviction may have written every page, and the log behind them still has to be freed.
        return _store.Log.Position > OldestUnsaved;
    }

    private void WriteBatch()
    {
        _steps.BeginGroup();
        for (int i = 0; i < Batch && _due.TryDequeue(out CowPage? page); i++)
        {
            if (page.IsDirty)
            {
                _pager.Write(page, Cause.Checkpoint);
            }
        }

        _steps.EndGroup();
    }

    // The pages must be durable before the block that makes them reachable.
    private void WriteRoots()
    {
        Sync();
        _pager.File.Drop(_roots);
        _roots = _pager.File.Write(_pager.Settings.BlockUnit, Cause.Checkpoint);
        Sync();
    }

    private void Sync()
    {
        if (!_pager.Settings.CheckpointAtCommit || _store.Settings.Sync == SyncPolicy.Commit)
        {
            _pager.File.Sync();
        }
    }
}
