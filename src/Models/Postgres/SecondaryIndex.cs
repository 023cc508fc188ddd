using IndexSim.Core;
using IndexSim.Models.Postgres.Heaps;
using IndexSim.Models.Postgres.Indexes;

namespace IndexSim.Models.Postgres;

/// <summary>
/// A table's secondary index. A put only tells it the new key of the row that is being written, and a delete does
/// nothing: the old entry stays until its version is dead.
/// </summary>
internal sealed class SecondaryIndex : IIndex
{
    private const long NoKey = -1;

    private readonly Instance _instance;
    private readonly VersionedTable _table;
    private readonly VersionHeap _heap;
    private readonly VersionTree _tree;
    private readonly IndexScan _scan;
    private readonly bool _coversColumns;
    private readonly bool _hasRepeatedKeys;

    // What each row holds in the indexed columns.
    private (long Key, Entry Entry)[] _rows = [];
    private (long Key, Entry Entry) _write = (NoKey, default);

    public SecondaryIndex(Instance instance, IndexSpec spec, VersionedTable table, VersionHeap heap)
    {
        _instance = instance;
        _table = table;
        _heap = heap;
        _coversColumns = spec.ValueSize > 0;
        _hasRepeatedKeys = spec.HasRepeatedKeys;
        FieldSize = spec.KeySize - spec.PrimaryKeySize;
        _tree = new VersionTree(instance, spec, heap);
        _scan = new IndexScan(_tree, heap) { IsIndexOnly = _coversColumns };
        if (!spec.IsLoadedWithRows && instance.Layout.SecondaryLoadFill is { } fill)
        {
            instance.Pool.Loaded += () => _tree.Rebuild(fill);
        }
    }

    /// <summary>The bytes of a row in the indexed columns.</summary>
    public int FieldSize { get; }

    public bool Get(long key, out Entry entry)
    {
        SeekInPrefix(key, key, key);
        while (Next(out long found, out entry))
        {
            if (found == key)
            {
                return true;
            }
        }

        return false;
    }

    public void Put(long key, Entry entry) => _write = (key, entry);

    public void Delete(long key) { }

    public void Seek(long key) => SeekInPrefix(key, key, long.MaxValue);

    public void SeekInPrefix(long key, long first, long last)
    {
        _instance.FinishWrite();
        _scan.Start(Stored(key), last);
    }

    public bool Next(out long key, out Entry entry)
    {
        if (!_scan.Next(out Tid version))
        {
            (key, entry) = (0, default);
            return false;
        }

        _table.NoteFound(version);
        (key, entry) = _rows[_heap.RowAt(version)];
        return true;
    }

    public IndexShape Describe() => _tree.Pages.Describe();

    public IReadOnlyList<PictureRow> Draw() => _tree.Pages.Draw();

    /// <summary>Whether the write in hand changes what this index holds of a row.</summary>
    public bool Changes(int row) =>
        _write.Key != NoKey && (_coversColumns || Stored(_write.Key) != Stored(_rows[row].Key));

    /// <summary>Adds an entry for a row's new version, whether or not its key has changed.</summary>
    public void AddVersion(int row, Tid version, bool isNewRow)
    {
        Arrays.Reserve(ref _rows, row + 1);
        bool isUnchanged = !isNewRow && !Changes(row);
        if (isNewRow || _write.Key != NoKey)
        {
            _rows[row] = _write;
        }

        (long key, Entry entry) = _rows[row];
        if (key != NoKey)
        {
            _tree.Insert(new Bound(Stored(key), version), entry.Length, isUnchanged, followsSeek: false);
        }

        EndWrite();
    }

    public void EndWrite() => _write.Key = NoKey;

    // A workload tells rows with one value apart by the key's low half, where PostgreSQL uses the heap address.
    private long Stored(long key) => _hasRepeatedKeys ? Key.At(Key.SlotOf(key)) : key;
}
