using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Core.Stores;
using IndexSim.Models.BTrees;
using IndexSim.Models.Pages;

namespace IndexSim.Models.InnoDb;

/// <summary>
/// A table or a secondary index as InnoDB's statements use it: a tree, the values that are too large for it, and the
/// undo log. A deleted entry keeps its place, marked, until it is purged. With no undo log it goes at once.
/// </summary>
internal sealed class InnoDbIndex : IIndex, IPurgeable, ISelfChecking
{
    private readonly InnoDbTree _tree;
    private readonly OffPageValues? _offPage;
    private readonly UndoLog? _undo;
    private readonly Store _store;
    private (long Turn, uint Page) _lastValueRead = (-1, 0);
    private Entry _lastValue;

    public InnoDbIndex(BufferPool pool, IndexSpec spec, InnoDbSettings settings, SpaceMap map, UndoLog? undo)
    {
        TableLayout layout = pool.Settings.Layout with { HasFixedBlocks = pool.Uncompressed is not null };
        _tree = new InnoDbTree(pool, layout with { KeepsFreedPages = true }, spec, settings, map);
        _offPage = spec.LargestValue > _tree.LargestValue ? new OffPageValues(pool, layout, spec, map) : null;
        _store = pool.Store;
        _undo = undo;
    }

    private UndoLog? Undo => _store.IsLoading ? null : _undo;

    public bool Get(long key, out Entry entry)
    {
        // A write that finds no row goes on as an INSERT, which does not search as a query does.
        bool isInsert = _store.Context.Steps.IsWriting && (!_tree.Peek(key, out Entry row) || row.IsTombstone);
        entry = default;
        bool found = !isInsert && _tree.Get(key, out entry) && !entry.IsTombstone;
        entry = found ? Resolve(entry) : default;
        return found;
    }

    public void Put(long key, Entry entry)
    {
        // A secondary entry can be worked out from the row's undo record, so it has none.
        if (!_tree.IsSecondary || _offPage is not null)
        {
            Replace(key, entry);
        }

        _tree.Put(key, entry.Length > _tree.LargestValue && _offPage is not null ? _offPage.Add(entry) : entry);
    }

    public void Delete(long key)
    {
        if (!_tree.IsSecondary || _offPage is not null)
        {
            if (!_tree.Get(key, out Entry old) || old.IsTombstone)
            {
                return;
            }

            // The value stays in the marked row.
            Resolve(old);
            RecordUndo(key, oldBytes: 0);
            Release(old);
        }

        if (Undo is null)
        {
            _tree.Remove(key);
        }
        else if (_tree.Mark(key))
        {
            Undo.PurgeLater(this, key, checksRow: _tree.IsSecondary);
        }
    }

    /// <summary>Removes a marked entry, unless its key has been written again since.</summary>
    public void Purge(long key)
    {
        if (_tree.Peek(key, out Entry entry) && entry.IsTombstone)
        {
            _tree.Remove(key);
        }
    }

    public void ReadRow(long key) => _tree.Peek(key, out _);

    public void Seek(long key) => _tree.Seek(key);

    public bool Next(out long key, out Entry entry)
    {
        while (_tree.Next(out key, out entry))
        {
            if (!entry.IsTombstone)
            {
                entry = Resolve(entry);
                return true;
            }
        }

        return false;
    }

    public bool Expect(Span<UpcomingCall> calls) => _tree.Expect(calls);

    public IndexShape Describe()
    {
        IndexShape tree = _tree.Describe();
        if (_offPage?.Describe() is not { Count: > 0 } values)
        {
            return tree;
        }

        // The one read that a get is allowed goes to the value, so the whole tree has to be cached.
        return new IndexShape(
            tree.Levels.Sum(level => level.Bytes),
            new Dictionary<string, double>(tree.Structure) { [Metric.HeapPages.Key] = values.Count },
            [.. tree.Levels, values]
        );
    }

    public IReadOnlyList<PictureRow> Draw() => _tree.Draw();

    public void CheckInvariants() => _tree.CheckInvariants();

    // An UPDATE reads its whole row as a query does. An INSERT only finds its place, where a marked row may lie.
    private void Replace(long key, Entry entry)
    {
        bool found = _tree.Peek(key, out Entry old);
        if (found && !old.IsTombstone)
        {
            Get(key, out _);
        }

        RecordUndo(key, found ? _tree.Changed(old, entry) : null);
        Release(old);
    }

    private void RecordUndo(long key, int? oldBytes)
    {
        if (!_tree.IsSecondary)
        {
            Undo?.Record(this, key, _tree.KeySize, oldBytes);
        }
    }

    private void Release(Entry old)
    {
        if (old.Kind != EntryKind.Reference)
        {
            return;
        }

        _lastValueRead.Turn = -1;
        if (Undo is null)
        {
            _offPage!.Purge(old.Tag);
        }
        else
        {
            Undo.PurgeLater(_offPage!, old.Tag, checksRow: false);
        }
    }

    // An operation that reads a row and then writes it fetches the value once.
    private Entry Resolve(Entry entry)
    {
        if (entry.Kind != EntryKind.Reference)
        {
            return entry;
        }

        (long, uint) read = (_store.Context.Steps.Turn, entry.Tag);
        if (read != _lastValueRead)
        {
            _lastValueRead = read;
            _lastValue = _offPage!.Read(entry);
        }

        return _lastValue;
    }
}
