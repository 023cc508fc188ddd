using IndexSim.Core;
using IndexSim.Models.BTrees;
using IndexSim.Models.Postgres.Heaps;
using IndexSim.Models.Postgres.Indexes;

namespace IndexSim.Models.Postgres;

/// <summary>
/// A table, seen through its primary key. An insert adds an entry to every index, and so does an update unless it is
/// heap-only. A delete changes only the heap.
/// </summary>
internal sealed class VersionedTable : IIndex, ISelfChecking
{
    private readonly Instance _instance;
    private readonly VersionHeap _heap;
    private readonly VersionTree _tree;
    private readonly IndexScan _scan;
    private readonly Toast _toast;
    private readonly int _keySize;
    private readonly int _bytesUpdated;
    private readonly List<SecondaryIndex> _secondaries = [];
    private readonly Stack<int> _freeRows = new();
    private (long Key, Entry Entry)[] _rows = [];
    private int _rowCount;
    private (long Key, Entry Entry, bool IsNew) _write;

    // The row that a statement has in hand, so that it is not searched for again.
    private (long Turn, long Key, Tid Version, bool IsUnread) _found = (-1, 0, Tid.None, false);

    /// <param name="instance">The server.</param>
    /// <param name="spec">The primary index.</param>
    /// <param name="fill">How full inserts make a heap page.</param>
    public VersionedTable(Instance instance, IndexSpec spec, double fill)
    {
        _instance = instance;
        _heap = new VersionHeap(instance, spec, fill);
        _tree = new VersionTree(instance, spec, _heap);
        _scan = new IndexScan(_tree, _heap);
        _keySize = spec.KeySize;
        _bytesUpdated = spec.BytesUpdated ?? int.MaxValue;
        _toast = new Toast(instance, spec, _heap.Tuples);
    }

    public SecondaryIndex AddIndex(IndexSpec spec)
    {
        _secondaries.Add(new SecondaryIndex(_instance, spec, this, _heap));
        _heap.Tuples.AddField(new Column(_secondaries[^1].FieldSize));
        return _secondaries[^1];
    }

    public bool Get(long key, out Entry entry)
    {
        _instance.FinishWrite();
        Tid version = _found.IsUnread ? Locate(key) : _scan.Find(key);
        _found = (_instance.Steps.Turn, key, version, IsUnread: false);
        entry = version == Tid.None ? default : Read(version).Entry;
        return version != Tid.None;
    }

    public void Put(long key, Entry entry) => Write(key, entry, isNew: false);

    public void Insert(long key, Entry entry) => Write(key, entry, isNew: true);

    /// <summary>Inserts a chunk of a large value, which is no write of the workload's own.</summary>
    public void InsertChunk(long key, Entry entry)
    {
        _scan.Find(key);
        InsertRow(key, entry);
    }

    public void Delete(long key)
    {
        _instance.FinishWrite();
        _instance.CountWrite(_keySize);
        Tid version = Locate(key);
        _found.Turn = -1;
        if (version != Tid.None)
        {
            DeleteVersion(version);
        }
    }

    /// <summary>Deletes the rows from one key to another in a single scan.</summary>
    public void DeleteRange(long first, long last)
    {
        _scan.Start(first, last);
        while (_scan.Next(out Tid version))
        {
            DeleteVersion(version);
        }
    }

    public void Seek(long key) => SeekInPrefix(key, key, long.MaxValue);

    public void SeekInPrefix(long key, long first, long last)
    {
        _instance.FinishWrite();
        _scan.Start(key, last);
    }

    public bool Next(out long key, out Entry entry)
    {
        bool found = _scan.Next(out Tid version);
        (key, entry) = found ? Read(version) : default;
        return found;
    }

    /// <summary>For a secondary index, whose scan leads straight to the heap.</summary>
    public void NoteFound(Tid version) =>
        _found = (_instance.Steps.Turn, _rows[_heap.RowAt(version)].Key, version, IsUnread: true);

    /// <summary>Carries out the last put or insert, now that the secondary indexes have been told of it.</summary>
    public void ApplyWrite()
    {
        (long key, Entry entry, bool isNew) = _write;
        Tid old = isNew ? _scan.Find(key) : Locate(key);
        _found.Turn = -1;
        if (old != Tid.None)
        {
            UpdateRow(old, key, entry);
            return;
        }

        if (!isNew)
        {
            // The row was looked for, and its insert now has to check that the key is unique.
            _scan.Find(key);
        }

        InsertRow(key, entry);
    }

    public IndexShape Describe()
    {
        _instance.FinishWrite();
        return HeapIndex.Shape(_tree.Pages.Describe(), _heap.File.Describe());
    }

    public IReadOnlyList<PictureRow> Draw()
    {
        _instance.FinishWrite();
        return _tree.Pages.Draw();
    }

    public void CheckInvariants()
    {
        _instance.FinishWrite();
        _heap.File.CheckInvariants();
        _heap.Indexes.ForEach(index => index.Pages.CheckInvariants());
        _toast.CheckInvariants();
    }

    private void Write(long key, Entry entry, bool isNew)
    {
        _instance.BeginWrite(this);
        _instance.CountWrite(_keySize + entry.Length);
        _write = (key, entry, isNew);
    }

    private Tid Locate(long key) =>
        (_found.Turn, _found.Key) == (_instance.Steps.Turn, key) ? _found.Version : _scan.Find(key);

    private (long Key, Entry Entry) Read(Tid version)
    {
        int row = _heap.RowAt(version);
        _toast.Read(row, _rows[row].Entry.Length);
        return _rows[row];
    }

    private void InsertRow(long key, Entry entry)
    {
        if (!_freeRows.TryPop(out int row))
        {
            row = _rowCount++;
            Arrays.Reserve(ref _rows, _rowCount);
        }

        _rows[row] = (key, entry);
        Tid tid = _heap.Insert(row, _toast.Store(row, entry.Length));
        _tree.Insert(new Bound(key, tid), covered: 0, isUnchanged: false, followsSeek: true);
        foreach (SecondaryIndex index in _secondaries)
        {
            index.AddVersion(row, tid, isNewRow: true);
        }
    }

    private void UpdateRow(Tid old, long key, Entry entry)
    {
        int row = _heap.RowAt(old);
        Entry oldEntry = _rows[row].Entry;
        _rows[row].Entry = entry;
        int changedKeyBytes = 0;
        foreach (SecondaryIndex index in _secondaries)
        {
            changedKeyBytes += index.Changes(row) ? index.FieldSize : 0;
        }

        bool keepsKeys = changedKeyBytes == 0;
        RowChange change =
            entry == oldEntry && !keepsKeys
                ? new RowChange(_toast.BytesInTuple(entry.Length), changedKeyBytes, keepsKeys)
                : ReplaceValue(row, oldEntry.Length, entry.Length, keepsKeys);
        bool isToasted = _toast.Applies(oldEntry.Length) || _toast.Applies(entry.Length);
        Tid tid = _heap.Update(old, change, isToasted, out bool isHeapOnly);
        if (isHeapOnly)
        {
            _secondaries.ForEach(static index => index.EndWrite());
            return;
        }

        _scan.Find(key, heldPage: old.Page);
        _tree.Insert(new Bound(key, tid), covered: 0, isUnchanged: true, followsSeek: true);
        foreach (SecondaryIndex index in _secondaries)
        {
            index.AddVersion(row, tid, isNewRow: false);
        }
    }

    private RowChange ReplaceValue(int row, int oldLength, int length, bool keepsKeys)
    {
        _toast.Discard(row, oldLength);
        int inTuple = _toast.Store(row, length);
        return new RowChange(inTuple, Math.Min(inTuple, _bytesUpdated), keepsKeys);
    }

    private void DeleteVersion(Tid version)
    {
        int row = _heap.RowAt(version);
        _heap.Delete(version);
        _toast.Discard(row, _rows[row].Entry.Length);
        _freeRows.Push(row);
    }
}
