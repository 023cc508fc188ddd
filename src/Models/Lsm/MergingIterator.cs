using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>
/// Merges a cursor on each memtable and run through a binary heap, counting every comparison. Like RocksDB's, the heap
/// remembers which child of its root is the smaller, so a step that leaves the same run on top costs one comparison.
/// </summary>
internal sealed class MergingIterator(TableReader reader, Steps steps)
{
    private const long NoKey = -1;

    private readonly List<Cursor> _cursors = [];
    private Cursor[] _heap = [];
    private int _used;
    private int _size;
    private int _smallerChild;
    private int _comparisons;

    // The key last returned or deleted, whose older versions are to be skipped.
    private long _current;
    private bool _mustAdvance;

    public void Reset() => (_used, _size, _smallerChild, _current, _mustAdvance) = (0, 0, 0, NoKey, false);

    /// <summary>Adds a run, older than those before it, at its first key not below <paramref name="key"/>. <paramref name="piece"/> is where that lies.</summary>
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
        }

        Cursor cursor = _cursors[_used++];
        (cursor.Run, cursor.PieceNumber, cursor.Piece, cursor.Place) = (run, piece, run[piece], run[piece].LowerBound(key, run[piece].Keys[0], run[piece].Last));
        cursor.ReadAhead = default;
        if (cursor.Piece is SortedFile file)
        {
            reader.Find(file, cursor.Place);
        }

        Enter(cursor);

        int hole = _size++;
        for (; hole > 0 && Precedes(cursor, _heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
        {
            _heap[hole] = _heap[(hole - 1) / 2];
        }

        _heap[hole] = cursor;
    }

    public bool Next(out long key, out Entry entry)
    {
        (key, entry) = (NoKey, default);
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

            // Telling an older version from a new key takes a comparison, unless the last entry came from the oldest run.
            _comparisons += _current == NoKey ? 0 : 1;
            if (top.Key != _current)
            {
                entry = top.Piece.Entries[top.Place];
                key = entry.IsTombstone ? NoKey : top.Key;
                _current = top.Age == _used - 1 && top.Piece is SortedFile ? NoKey : top.Key;
            }
        }

        steps.Compare(_comparisons);
        _comparisons = 0;
        return key != NoKey;
    }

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
            (top.Piece, top.Place, top.ReadAhead) = (top.Run[top.PieceNumber], 0, default);
            Enter(top);
        }
        else
        {
            (top, _smallerChild) = (_heap[--_size], 0);
        }

        SiftDown(top);
    }

    private void Enter(Cursor cursor)
    {
        cursor.BlockEnd = cursor.Piece is SortedFile file ? reader.ReadBlock(file, cursor.Place, ref cursor.ReadAhead) : cursor.Piece.Count;
        cursor.Key = cursor.Piece.Keys[cursor.Place];
    }

    private void SiftDown(Cursor cursor)
    {
        int hole = 0;
        for (int child = 1; child < _size; child = (2 * hole) + 1)
        {
            if (hole == 0 && _smallerChild != 0)
            {
                child = _smallerChild;
            }
            else if (child + 1 < _size && Precedes(_heap[child + 1], _heap[child]))
            {
                child++;
            }

            bool stays = Precedes(cursor, _heap[child]);
            _smallerChild = hole == 0 && stays ? child : 0;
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
    }

    private bool Precedes(Cursor a, Cursor b)
    {
        _comparisons++;
        return a.Key < b.Key || (a.Key == b.Key && a.Age < b.Age);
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
