using IndexSim.Core;
using IndexSim.Models.Shared.Checkpointing;

namespace IndexSim.Models.CopyOnWrite;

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
    private readonly CheckpointSchedule _schedule;
    private readonly bool _isAtEveryCommit;

    // What was dirty on a level when its turn came. Later changes wait for the next checkpoint, or this one might never
    // end.
    private readonly Queue<CowPage> _due = new();
    private int _nextLevel;

    private FileBlock _roots;

    private bool _isWritten;

    public CowCheckpointer(CowPager pager)
    {
        _pager = pager;
        _store = pager.Store;
        _steps = pager.Store.Context.Steps;
        StoreContext context = _store.Context;
        _isAtEveryCommit = pager.Settings.CheckpointAtCommit;
        Duration? interval = _isAtEveryCommit ? null : pager.Settings.CheckpointInterval;
        _schedule = new CheckpointSchedule(_store, pager.Settings.LogSizeFor(context.Data), interval);
        if (!_isAtEveryCommit)
        {
            context.Background.Add(this);
        }
    }

    public string Pool => "checkpoint";

    public long OldestUnsaved => _schedule.OldestUnsaved;

    public long Debt => _pager.DirtyLeafBytes;

    public long WriteCycle => _isAtEveryCommit ? 0 : _schedule.WriteCycle;

    public void Commit()
    {
        if (_isAtEveryCommit && !_store.IsLoading)
        {
            Complete();
        }
        else
        {
            _schedule.Commit();
        }
    }

    public void EndLoad(bool compact)
    {
        bool fits = _pager.Trees.Sum(tree => tree.Footprint()) <= _store.Context.Memory.Cache;
        bool packs = compact || (fits && _pager.Settings.PackCachedLoad);
        _pager.Trees.ForEach(tree => tree.WriteLoad(packs));
        WriteRoots();
        ReleaseOldBlocks();
    }

    public bool Work()
    {
        if (!_schedule.IsRunning && !TryBegin())
        {
            return false;
        }

        if (_isWritten)
        {
            // Only now have the last writes taken their time.
            ReleaseOldBlocks();
            _schedule.End();
        }
        else if (_due.Count > 0)
        {
            WriteBatch();
        }
        else if (_nextLevel < _pager.Dirty.Count)
        {
            foreach (CowPage page in _pager.Dirty[_nextLevel])
            {
                _due.Enqueue(page);
            }

            _nextLevel++;
        }
        else
        {
            WriteRoots();
            _isWritten = true;
        }

        return true;
    }

    private bool TryBegin()
    {
        bool begins = _schedule.IsWanted && HasDirtyPages();
        _schedule.IsWanted = false;
        if (begins)
        {
            _schedule.Begin();
            _isWritten = false;
            _nextLevel = 0;
        }

        return begins;
    }

    // The new roots reach every block that has been written up to now, so the checkpoint's picture is of its end.
    private void ReleaseOldBlocks()
    {
        _pager.Blocks.BeginCheckpoint();
        _pager.Blocks.EndCheckpoint();
    }

    private void Complete()
    {
        _schedule.IsWanted = true;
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
        _pager.Blocks.Drop(_roots);
        _roots = _pager.WriteBlock(_pager.Settings.BlockUnit, Cause.Checkpoint);
        Sync();
    }

    private void Sync()
    {
        if (!_isAtEveryCommit || _store.Settings.Sync == SyncPolicy.Commit)
        {
            _pager.Blocks.File.Sync();
        }
    }
}
