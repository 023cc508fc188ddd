using IndexSim.Core;
using IndexSim.Models.Pages;

namespace IndexSim.Models.BTrees;

/// <summary>
/// The thread that reclaims a heap's dead versions. A pass reads every index through, and then rewrites the pages that
/// had any.
/// </summary>
internal sealed class Vacuum : IWorker
{
    private readonly Heap _heap;
    private readonly BufferPool _pool;
    private readonly HeapSettings _settings;
    private readonly long _threshold;
    private long _deadRows;
    private bool _isRunning;
    private int _file;
    private int _indexPage;
    private int _heapPage;

    public Vacuum(Heap heap, BufferPool pool, HeapSettings settings)
    {
        _heap = heap;
        _pool = pool;
        _settings = settings;
        _threshold = pool.Miniature.VacuumThreshold(settings);
        pool.Store.Context.Background.Add(this);
    }

    public string Pool => "vacuum";

    private bool IsDue => _deadRows > _threshold + (_settings.VacuumScaleFactor * _heap.LiveRows);

    /// <summary>Notes that dead versions have come or gone.</summary>
    public void Count(int deadRows)
    {
        _deadRows += deadRows;
        if (IsDue && !_isRunning)
        {
            _pool.Store.Context.Background.Wake();
        }
    }

    public bool Work()
    {
        if (!_isRunning && !IsDue)
        {
            return false;
        }

        _isRunning = ScanIndexes() || SweepHeap();
        if (!_isRunning)
        {
            _file = 0;
            _heapPage = 0;
        }

        return true;
    }

    private bool ScanIndexes()
    {
        while (_file < _pool.Files.Count)
        {
            PagedFile file = _pool.Files[_file];
            if (file.Use == PageUse.Index && _indexPage < file.Length)
            {
                _indexPage = file.Stream(_indexPage);
                return true;
            }

            _file++;
            _indexPage = 0;
        }

        return false;
    }

    private bool SweepHeap()
    {
        while (_heapPage < _heap.Pages)
        {
            int page = _heapPage;
            _heapPage++;
            if (_heap.Sweep(page))
            {
                return true;
            }
        }

        return false;
    }
}
