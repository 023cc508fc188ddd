using IndexSim.Core;
using IndexSim.Core.Stores;

namespace IndexSim.Models.BTrees;

/// <summary>
/// An index whose rows' old versions go to an undo log. A deleted entry keeps its place, marked, until it is purged.
/// </summary>
internal sealed class UndoIndex(IIndex index, IndexSpec spec, UndoLog undo, Store store)
    : IIndex,
        IPurgeable,
        ISelfChecking
{
    public bool Get(long key, out Entry entry)
    {
        if (index.Get(key, out entry) && !entry.IsTombstone)
        {
            return true;
        }

        entry = default;
        return false;
    }

    public void Put(long key, Entry entry)
    {
        // A secondary entry can be worked out from the row's undo record, so it has none.
        if (!spec.IsSecondary && !store.IsLoading)
        {
            bool exists = Get(key, out Entry old);
            undo.Record(this, key, spec.KeySize, exists ? old.Length : null);
        }

        index.Put(key, entry);
    }

    public void Delete(long key)
    {
        Entry old = default;
        if (!spec.IsSecondary)
        {
            if (!Get(key, out old))
            {
                return;
            }

            // The value stays in the marked row.
            undo.Record(this, key, spec.KeySize, oldBytes: 0);
        }

        index.Put(key, new Entry(old.Length, old.Tag, EntryKind.Tombstone));
        undo.PurgeLater(this, key, checksRow: spec.IsSecondary);
    }

    /// <summary>Removes a marked entry, unless its key has been written again since.</summary>
    public void Purge(long key)
    {
        if (index.Get(key, out Entry entry) && entry.IsTombstone)
        {
            index.Delete(key);
        }
    }

    public void ReadRow(long key) => index.Get(key, out _);

    public void Seek(long key) => index.Seek(key);

    public bool Next(out long key, out Entry entry)
    {
        while (index.Next(out key, out entry))
        {
            if (!entry.IsTombstone)
            {
                return true;
            }
        }

        return false;
    }

    public bool Expect(Span<UpcomingCall> calls) => index.Expect(calls);

    public IndexShape Describe() => index.Describe();

    public IReadOnlyList<PictureRow> Draw() => index.Draw();

    public void CheckInvariants() => ((ISelfChecking)index).CheckInvariants();
}
