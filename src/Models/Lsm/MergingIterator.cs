using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Models.Lsm.Files;
using IndexSim.Models.Shared;

namespace IndexSim.Models.Lsm;

/// <summary>
/// Merges a cursor on each memtable and run through a binary heap. Every way of merging gives the same rows, so it
/// counts the comparisons that each would make, and charges those of <paramref name="method"/>.
/// </summary>
internal sealed class MergingIterator(TableReader reader, Steps steps, MergeMethod method)
{
    private const long NoKey = -1;

    private readonly List<Cursor> _cursors = [];
    private Cursor[] _heap = [];
    private int _used;
    private int _size;
    private int _comparisons;

    // For each place in the heap, which of its children is the smaller, or 0 if one has changed since they were
    // compared.
    private int[] _smallerChild = [];

    // Running totals of comparisons, by method and as charged, and of the stored versions and rows that they were for.
    private readonly double[] _byMethod = new double[Enum.GetValues<MergeMethod>().Length];
    private double _charged;
    private double _versions;
    private double _rows;

    // The key last returned or deleted, whose older versions are to be skipped.
    private long _current;
    private bool _mustAdvance;

    public void Reset()
    {
        _used = 0;
        _size = 0;
        _current = NoKey;
        _mustAdvance = false;
        Array.Clear(_smallerChild);
    }

    public IEnumerable<RunningTotal> Totals() =>
        [
            TotalOf(Metric.MergeLinear, MergeMethod.Linear),
            TotalOf(Metric.MergeHeap, MergeMethod.Heap),
            TotalOf(Metric.MergeSiblingHeap, MergeMethod.SiblingHeap),
            new(Metric.MergePerRow.Name, _charged, _rows),
        ];

    /// <summary>
    /// Adds a run, older than those before it, at its first key not below <paramref name="key"/>.
    /// <paramref name="piece"/> is where that lies.
    /// </summary>
    public void Add(Run run, int piece, long key)
    {
        if (piece == run.Count)
        {
            return;
        }

        if (_used == _cursors.Count)
        {
            _cursors.Add(new Cursor(_used));
            Arrays.Reserve(ref _heap, _used + 1);
            Arrays.Reserve(ref _smallerChild, _used + 1);
        }

        Cursor cursor = _cursors[_used];
        _used++;
        cursor.Run = run;
        cursor.PieceNumber = piece;
        cursor.Piece = run[piece];
        cursor.ReadAhead = default;
        if (cursor.Piece is SortedFile file)
        {
            cursor.Place = file.PlaceOf(key);
            file.PrefetchRead(cursor.Place);
            reader.Find(run, file, cursor.Place);
        }
        else
        {
            cursor.Place = cursor.Piece.LowerBound(key);
        }

        Enter(cursor);
        SiftUp(cursor);
    }

    public bool Next(out long key, out Entry entry)
    {
        key = NoKey;
        entry = default;
        while (key == NoKey)
        {
            if (_mustAdvance && _size > 0)
            {
                AdvanceTop();
            }

            _mustAdvance = true;
            if (_size == 0)
            {
                break;
            }

            Cursor top = _heap[0];

            // Telling an older version from a new key takes a comparison, unless the last entry, returned or skipped,
            // came from the oldest run.
            if (_current != NoKey)
            {
                _comparisons++;
            }

            if (top.Key != _current)
            {
                entry = top.Piece.Entries[top.Place];
                key = entry.IsTombstone ? NoKey : top.Key;
            }

            bool isOldestRun = top.Age == _used - 1 && top.Piece is SortedFile;
            _current = isOldestRun ? NoKey : top.Key;
        }

        steps.Compare(_comparisons);
        _charged += _comparisons;
        _rows++;
        _comparisons = 0;
        return key != NoKey;
    }

    private static bool Precedes(Cursor a, Cursor b) => a.Key < b.Key || (a.Key == b.Key && a.Age < b.Age);

    private static int ParentOf(int place) => (place - 1) / 2;

    private RunningTotal TotalOf(Metric metric, MergeMethod each) => new(metric.Name, _byMethod[(int)each], _versions);

    private void AdvanceTop()
    {
        Cursor top = _heap[0];
        top.Place++;
        if (top.Place < top.BlockEnd)
        {
            top.Key = top.Piece.Keys[top.Place];
        }
        else if (top.Place < top.Piece.Count)
        {
            Enter(top);
        }
        else if (top.PieceNumber + 1 < top.Run.Count)
        {
            EnterNextPiece(top);
        }
        else
        {
            // The run has ended, so the heap's last cursor takes its place.
            _size--;
            top = _heap[_size];
            _smallerChild[0] = 0;
            _smallerChild[ParentOf(Math.Max(1, _size))] = 0;
        }

        SiftDown(top);
    }

    private void EnterNextPiece(Cursor cursor)
    {
        cursor.ReadAhead =
            reader.IsMiniature && cursor.Piece is SortedFile file ? cursor.ReadAhead.Past(file.Sizes.Data) : default;
        cursor.PieceNumber++;
        cursor.Piece = cursor.Run[cursor.PieceNumber];
        cursor.Place = 0;
        Enter(cursor);
    }

    private void Enter(Cursor cursor)
    {
        cursor.BlockEnd = cursor.Piece is SortedFile file
            ? reader.ReadBlock(file, cursor.Place, ref cursor.ReadAhead)
            : cursor.Piece.Count;
        cursor.Key = cursor.Piece.Keys[cursor.Place];
    }

    private void SiftUp(Cursor cursor)
    {
        int hole = _size;
        _size++;
        int climbs = 0;
        while (hole > 0 && Precedes(cursor, _heap[ParentOf(hole)]))
        {
            _heap[hole] = _heap[ParentOf(hole)];
            hole = ParentOf(hole);
            climbs++;
        }

        _heap[hole] = cursor;

        // A heap compares once for each climb, and once more to stop below the root.
        int inHeap = climbs + Math.Min(1, hole);
        int linear = Math.Min(1, _size - 1);
        _comparisons += method == MergeMethod.Linear ? linear : inHeap;
    }

    private void SiftDown(Cursor cursor)
    {
        int hole = 0;
        int fresh = 0;
        int remembered = 0;
        while ((2 * hole) + 1 < _size)
        {
            int child = (2 * hole) + 1;
            bool hasSibling = child + 1 < _size;
            if (_smallerChild[hole] != 0)
            {
                child = _smallerChild[hole];
                if (hole > 0 && hasSibling)
                {
                    remembered++;
                }
            }
            else if (hasSibling)
            {
                child = Precedes(_heap[child + 1], _heap[child]) ? child + 1 : child;
                fresh++;
            }

            bool stays = Precedes(cursor, _heap[child]);
            _smallerChild[hole] = stays ? child : 0;
            fresh++;
            if (stays)
            {
                break;
            }

            _heap[hole] = _heap[child];
            hole = child;
        }

        if (_heap[hole] != cursor)
        {
            _heap[hole] = cursor;
        }

        CountStep(fresh, remembered);
    }

    /// <param name="fresh">The comparisons that every heap makes.</param>
    /// <param name="remembered">Those of siblings below the root, which only a sibling heap is spared.</param>
    private void CountStep(int fresh, int remembered)
    {
        // These are in the order of MergeMethod.
        ReadOnlySpan<int> costs = [Math.Max(0, _size - 1), fresh + remembered, fresh];
        for (int each = 0; each < costs.Length; each++)
        {
            _byMethod[each] += costs[each];
        }

        _comparisons += costs[(int)method];
        _versions++;
    }

    private sealed class Cursor(int age)
    {
        private FileReadAhead _readAhead;

        public int Age => age;

        public ref FileReadAhead ReadAhead => ref _readAhead;

        public Run Run { get; set; } = null!;

        public SortedKeys Piece { get; set; } = null!;

        public int PieceNumber { get; set; }

        public int Place { get; set; }

        public int BlockEnd { get; set; }

        public long Key { get; set; }
    }
}
