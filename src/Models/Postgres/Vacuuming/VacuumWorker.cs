using IndexSim.Core;
using IndexSim.Models.Postgres.Heaps;
using IndexSim.Models.Postgres.Logging;

namespace IndexSim.Models.Postgres.Vacuuming;

/// <summary>
/// Vacuums one table at a time, in three passes. The first prunes each heap page that has changed, and collects its
/// dead line pointers. The second removes their entries from every index. The third returns to those heap pages, frees
/// the line pointers and offers the room to inserts.
/// </summary>
internal sealed class VacuumWorker : IWorker
{
    // Pages that are visible to all are skipped only in runs this long, so that the OS can still read ahead.
    private const int ShortestSkip = 32;

    // Assumed: the OS's read-ahead has this many pages in flight.
    private const int PagesPerSlice = 16;

    // The indexes are left alone if under this share of the heap's pages has dead line pointers, and if their
    // addresses take under this much memory.
    private const double BypassShare = 0.02;
    private const long BypassMemory = 32 * Size.MiB;

    private readonly Instance _instance;
    private readonly Queue<TableStatistics> _due;
    private readonly BufferRing _ring;
    private readonly IndexVacuum _indexes;
    private readonly long _mostCollected;
    private readonly long _mostBypassed;
    private readonly Queue<int> _pagesToSweep = new();
    private TableStatistics? _table;
    private Pass _pass;
    private int _page;
    private int _endPage;
    private int _unskippedUntil;
    private long _collected;
    private bool _mayBypass;

    public VacuumWorker(Instance instance, Queue<TableStatistics> due)
    {
        _instance = instance;
        _due = due;
        _ring = new BufferRing(instance);
        _indexes = new IndexVacuum(instance, _ring);
        _mostCollected = instance.Miniature.Rows(instance.Versions.VacuumMemory / Tid.Bytes);
        _mostBypassed = instance.Miniature.Rows(BypassMemory / Tid.Bytes);
    }

    private enum Pass
    {
        ScanHeap,
        CleanIndexes,
        SweepHeap,
    }

    public string Pool => "vacuum";

    public bool IsRunning => _table is not null;

    private VersionHeap Heap => _table!.Heap;

    public bool Work()
    {
        if (_table is null && !TryBegin())
        {
            return false;
        }

        Steps steps = _instance.Steps;
        double missedBefore = steps.Tally[Counter.Misses];
        long dirtiedBefore = _instance.Pool.Dirtied;
        int workers = _instance.Autovacuum.Running;
        int pages = 0;
        steps.BeginGroup();
        for (; pages < PagesPerSlice && _table is not null; pages++)
        {
            Advance();
        }

        steps.EndGroup();
        double missed = steps.Tally[Counter.Misses] - missedBefore;
        steps.Pause(_instance.Versions.Pace.SleepFor(pages, missed, _instance.Pool.Dirtied - dirtiedBefore, workers));
        return true;
    }

    private bool TryBegin()
    {
        if (!_due.TryDequeue(out _table))
        {
            return false;
        }

        _pass = Pass.ScanHeap;
        _page = 0;
        _endPage = Heap.File.Pages;
        _unskippedUntil = 0;
        _collected = 0;
        _mayBypass = true;
        return true;
    }

    private void Advance()
    {
        switch (_pass)
        {
            case Pass.ScanHeap when _page < _endPage && _collected < _mostCollected:
                SkipVisiblePages();
                Scan(_page++);
                break;
            case Pass.ScanHeap when NeedsIndexPass():
                _mayBypass = false;
                _indexes.Begin(Heap);
                _pass = Pass.CleanIndexes;
                break;
            case Pass.ScanHeap:
                End();
                break;
            case Pass.CleanIndexes:
                _pass = _indexes.Advance() ? Pass.CleanIndexes : Pass.SweepHeap;
                break;
            case Pass.SweepHeap when _pagesToSweep.TryDequeue(out int page):
                Sweep(page);
                break;
            default:
                _collected = 0;
                _pass = Pass.ScanHeap;
                break;
        }
    }

    private bool NeedsIndexPass()
    {
        bool isFew = _pagesToSweep.Count < (int)(BypassShare * _endPage) && _collected < _mostBypassed;
        return _collected > 0 && !(_mayBypass && isFew && _page == _endPage);
    }

    // The last page is always read, to see whether the table can be shortened.
    private void SkipVisiblePages()
    {
        if (_page < _unskippedUntil)
        {
            return;
        }

        _unskippedUntil = _page;
        while (_unskippedUntil < _endPage - 1 && Heap.File[_unskippedUntil].IsAllVisible)
        {
            _unskippedUntil++;
        }

        _page = _unskippedUntil - _page >= ShortestSkip ? _unskippedUntil : _page;
    }

    private void Scan(int page)
    {
        _ring.Read(Heap.File.Relation.File, page);
        Heap.Prune(page);
        int dead = Heap.File[page].Collect();
        if (dead == 0)
        {
            Finish(page);
            return;
        }

        _collected += dead;
        _pagesToSweep.Enqueue(page);
    }

    private void Sweep(int page)
    {
        Relation relation = Heap.File.Relation;
        _ring.Read(relation.File, page);
        int freed = Heap.File[page].FreeCollected();
        _instance.Log.Write(RecordBytes.HeapVacuum + relation.Change(page, freed * RecordBytes.Offset));
        Finish(page);
    }

    private void Finish(int page)
    {
        HeapPage state = Heap.File[page];
        if (!state.IsAllVisible && state.IsSettled())
        {
            state.IsAllVisible = true;
            LogAllVisible(page);
        }

        Heap.File.OfferRoom(page);
    }

    // The record is about the visibility map. The heap page's own flag counts as a hint.
    private void LogAllVisible(int page)
    {
        int image = 0;
        if (_instance.Versions.LogHints)
        {
            image = Heap.File.Relation.Change(page);
        }
        else
        {
            Heap.File.Relation.Hint(page);
        }

        _instance.Log.Write(RecordBytes.Visible + RecordBytes.OtherPage + image);
    }

    private void End()
    {
        _pagesToSweep.Clear();
        _ring.Release();
        Heap.File.EndVacuum();
        _table!.CountVacuum();
        _table = null;
    }
}
