using IndexSim.Core;

namespace IndexSim.Models;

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

    // Running totals: comparisons by method, and those charged, over stored versions stepped past and rows returned.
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
            .. Enum.GetValues<MergeMethod>()
                .Select(each => new RunningTotal($"merge.{Names.Camel($"{each}")}", _byMethod[(int)each], _versions)),
            new("merge.perRow", _charged, _rows),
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

        Cursor cursor = _cursors[_used++];
        cursor.Run = run;
        cursor.PieceNumber = piece;
        cursor.Piece = run[piece];
        cursor.Place = run[piece].LowerBound(key, run[piece].Keys[0], run[piece].Last);
        cursor.ReadAhead = default;
        if (cursor.Piece is SortedFile file)
        {
            reader.Find(file, cursor.Place);
        }

        Enter(cursor);

        int hole = _size++;
        int climbs = 0;
        for (; hole > 0 && Precedes(cursor, _heap[(hole - 1) / 2]); hole = (hole - 1) / 2, climbs++)
        {
            _heap[hole] = _heap[(hole - 1) / 2];
        }

        _comparisons += method == MergeMethod.Linear ? Math.Min(1, _size - 1) : climbs + Math.Min(1, hole);
        _heap[hole] = cursor;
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
            _comparisons += _current == NoKey ? 0 : 1;
            if (top.Key != _current)
            {
                entry = top.Piece.Entries[top.Place];
                key = entry.IsTombstone ? NoKey : top.Key;
            }

            _current = top.Age == _used - 1 && top.Piece is SortedFile ? NoKey : top.Key;
        }

        steps.Compare(_comparisons);
        _charged += _comparisons;
        _rows++;
        _comparisons = 0;
        return key != NoKey;
    }

    private static bool Precedes(Cursor a, Cursor b) => a.Key < b.Key || (a.Key == b.Key && a.Age < b.Age);

    private void AdvanceTop()
    {
        Cursor top = _heap[0];
        if (++top.Place < top.BlockEnd)
        {
            top.Key = top.Piece.Keys[top.Place];
        }
        else if (top.Place < top.Piece.Count)
        {
            Enter(top);
        }
        else if (++top.PieceNumber < top.Run.Count)
        {
            top.ReadAhead =
                reader.IsMiniature && top.Piece is SortedFile file ? top.ReadAhead.Past(file.Sizes.Data) : default;
            top.Piece = top.Run[top.PieceNumber];
            top.Place = 0;
            Enter(top);
        }
        else
        {
            top = _heap[--_size];
            _smallerChild[0] = _smallerChild[Math.Max(0, _size - 1) / 2] = 0;
        }

        SiftDown(top);
    }

    private void Enter(Cursor cursor)
    {
        cursor.BlockEnd = cursor.Piece is SortedFile file
            ? reader.ReadBlock(file, cursor.Place, ref cursor.ReadAhead)
            : cursor.Piece.Count;
        cursor.Key = cursor.Piece.Keys[cursor.Place];
    }

    private void SiftDown(Cursor cursor)
    {
        int hole = 0;
        int fresh = 0;
        int remembered = 0;
        for (int child = 1; child < _size; child = (2 * hole) + 1)
        {
            if (_smallerChild[hole] != 0)
            {
                (child, remembered) = (_smallerChild[hole], remembered + (hole > 0 && child + 1 < _size ? 1 : 0));
            }
            else if (child + 1 < _size)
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
