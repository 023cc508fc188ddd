using IndexSim.Core;
using IndexSim.Core.Units;
using IndexSim.Models.Pages;

namespace IndexSim.Models.Postgres.Logging;

/// <summary>
/// The process that carries out a full checkpoint. It goes through the pages that were dirty at the start in file
/// order, and writes those that nothing else has written since. <see cref="Checkpoints"/> says when, and how fast.
/// </summary>
internal sealed class Checkpointer : IWorker
{
    private readonly BufferPool _pool;
    private readonly Checkpoints _schedule;

    // Each page that has been dirty since the last checkpoint began, once.
    private readonly List<ListedPage> _dirtied = [];
    private readonly List<ListedPage> _toWrite = [];
    private int _passed;
    private long _dirtiedBefore;

    public Checkpointer(Instance instance)
    {
        _pool = instance.Pool;
        _schedule = _pool.Checkpoints;
        _schedule.HandOver(Begin, Distance(instance));
        instance.Store.Context.Background.Add(this);
    }

    public string Pool => "checkpointer";

    private bool IsBehind => _passed < _toWrite.Count && _schedule.IsBehind(_passed, _toWrite.Count);

    /// <summary>The bytes of rows from one checkpoint to the next, given those that made the log so far.</summary>
    public long WriteCycle(long rowBytes)
    {
        long logged = _pool.Store.Log.Position;
        if (logged == 0)
        {
            return 0;
        }

        // A timer may have started more of them than the log's growth would.
        double cycles = Math.Max((double)logged / _schedule.Distance.Whole, _schedule.Number - 1);
        return (long)(rowBytes / cycles);
    }

    public void List(Relation relation, int page) => _dirtied.Add(new ListedPage(relation, page));

    /// <summary>Called as the log grows.</summary>
    public void KeepUp()
    {
        _schedule.StartIfDue();
        if (IsBehind)
        {
            _pool.Store.Context.Background.Wake();
        }
    }

    public bool Work()
    {
        if (!IsBehind)
        {
            return false;
        }

        (Relation relation, int page) = _toWrite[_passed];
        _passed++;
        if (relation.File.DirtiedAt(page) < _dirtiedBefore)
        {
            relation.File.WriteBack(page, Cause.Checkpoint);
        }

        return true;
    }

    // PostgreSQL's CalculateCheckpointSegments. It allows no log of under two segments, so those are not rounded.
    private static ScaledBytes Distance(Instance instance)
    {
        PageSettings pages = instance.Pool.Settings;
        long log = pages.LogSizeFor(instance.Store.Context.Data);
        long segment = instance.Versions.LogSegmentSize;
        if (!pages.FullCheckpoints || log < 2 * segment)
        {
            return instance.Pool.Checkpoints.Distance;
        }

        // The age is the inverse of a decimal, which a scenario can give only to a few digits.
        const double Rounding = 1.0001;
        long segments = Math.Max(1, (long)(log / segment * pages.CheckpointAge * Rounding));
        return instance.Store.Miniature.RecoveryLog(segments * segment);
    }

    private void Begin()
    {
        _toWrite.Clear();
        _passed = 0;
        _dirtiedBefore = _pool.Dirtied;
        int kept = 0;
        for (int i = 0; i < _dirtied.Count; i++)
        {
            ListedPage listed = _dirtied[i];
            if (listed.Relation.File.DirtiedAt(listed.Page) is null)
            {
                listed.Relation.Unlist(listed.Page);
                continue;
            }

            // It stays listed, in case the next checkpoint begins before this one has come to it.
            _dirtied[kept++] = listed;
            _toWrite.Add(listed);
        }

        _dirtied.RemoveRange(kept, _dirtied.Count - kept);
        _toWrite.Sort(static (a, b) => (a.Relation.Number, a.Page).CompareTo((b.Relation.Number, b.Page)));
    }

    private readonly record struct ListedPage(Relation Relation, int Page);
}
