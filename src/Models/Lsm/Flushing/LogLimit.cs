using IndexSim.Core.Units;

namespace IndexSim.Models.Lsm.Flushing;

/// <summary>
/// RocksDB's max_total_wal_size. Trees share one log, which starts a new file whenever any of them seals a memtable. A
/// file can go only when all its changes are flushed, so a tree that is seldom written holds the log back. Once the log
/// passes its limit, every tree with data in the oldest file is flushed, however little it holds.
/// </summary>
internal sealed class LogLimit(LsmEngine engine, FlushSettings settings)
{
    private readonly WriteAheadLog _log = engine.Store.Log;
    private readonly List<LsmTree> _trees = [];

    // Where each of the log's files starts, oldest first.
    private readonly List<long> _starts = [0];
    private ScaledBytes _memtables;
    private ScaledBytes _limit = ScaledBytes.Unlimited;

    private bool IsOver => _limit < ScaledBytes.Unlimited && _log.BytesSince(_starts[0]) > _limit;

    public void Add(LsmTree tree)
    {
        _trees.Add(tree);
        _memtables += tree.Miniature.MemtableSize * tree.Settings.Memtables;
        if (_trees.Count > 1 && (settings.MaxLogSize is not null || settings.LogLimitInMemtables > 0))
        {
            _limit = settings.MaxLogSize is { } size
                ? tree.Miniature.Shrink(size)
                : _memtables * settings.LogLimitInMemtables;
        }
    }

    /// <summary>A memtable has been sealed.</summary>
    public void StartFile()
    {
        if (_log.Position > _starts[^1])
        {
            _starts.Add(_log.Position);
        }
    }

    /// <summary>A memtable has been flushed.</summary>
    public void DropSavedFiles()
    {
        long oldest = engine.OldestUnsaved;
        while (_starts.Count > 1 && _starts[1] <= oldest)
        {
            _starts.RemoveAt(0);
        }
    }

    public void Enforce()
    {
        if (!IsOver)
        {
            return;
        }

        long endOfOldest = _starts.Count > 1 ? _starts[1] : _log.Position;
        foreach (LsmTree tree in _trees)
        {
            if (tree.NewestMemtable.Since < endOfOldest)
            {
                tree.SealMemtable();
            }
        }
    }
}
