using IndexSim.Core;
using IndexSim.Models.Postgres.Indexes;
using IndexSim.Models.Postgres.Logging;
using IndexSim.Models.Postgres.Vacuuming;

namespace IndexSim.Models.Postgres.Heaps;

/// <summary>What an index entry leads to.</summary>
internal enum Visibility
{
    Live,

    /// <summary>Only old versions, of which some transaction may still need one.</summary>
    Old,

    /// <summary>Nothing that anyone can see, so the entry may go.</summary>
    Dead,
}

/// <summary>
/// A heap in which an update writes a new version of the row, and a delete only marks the old one. Whoever next finds
/// the page short of room prunes it.
/// </summary>
internal sealed class VersionHeap
{
    // A reader prunes a page that has less than its reserve free, or than a tenth of it.
    private const int PruneDivisor = 10;

    private readonly Instance _instance;
    private readonly Relation _relation;
    private readonly IndexSpec _spec;
    private readonly int _roomBeforePruning;

    public VersionHeap(Instance instance, IndexSpec spec, double fill)
    {
        _instance = instance;
        _spec = spec;
        Tuples = new TupleLayout(instance, spec);
        File = new HeapFile(instance, spec, fill, Tuples);
        _relation = File.Relation;
        _roomBeforePruning = Math.Max(File.Reserved, instance.Layout.PageSize / PruneDivisor);
        Statistics = instance.Autovacuum.Watch(this);
    }

    public TupleLayout Tuples { get; }

    public HeapFile File { get; }

    public TableStatistics Statistics { get; }

    /// <summary>The indexes that point into it.</summary>
    public List<VersionTree> Indexes { get; } = [];

    public int RowAt(Tid version) => File[version.Page][version.Slot].Row;

    public Tid Insert(int row, int length)
    {
        int bytes = Tuples.TupleBytes(length);
        Tid tid = Place(File.PageWithRoom(bytes), row, bytes);
        _instance.Log.Write(RecordBytes.Insert + LogTuple(tid.Page, WholeTuple(length)));
        Statistics.CountInsert();
        return tid;
    }

    /// <summary>Writes a row's next version, in the same page if that has room, and returns where it is.</summary>
    /// <param name="old">The version to replace.</param>
    /// <param name="change">The new one.</param>
    /// <param name="isToasted">Whether either version has a value that is compressed or stored apart.</param>
    /// <param name="isHeapOnly">Whether the old version's index entries serve the new one.</param>
    public Tid Update(Tid old, RowChange change, bool isToasted, out bool isHeapOnly)
    {
        int bytes = Tuples.TupleBytes(change.Length);
        bool fits = bytes <= File.Room(old.Page);
        if (!fits || isToasted)
        {
            // The page is let go while room is found elsewhere, so the row has to be locked first.
            _instance.Log.Write(RecordBytes.Lock + _relation.Change(old.Page));
        }

        HeapPage oldPage = File[old.Page];
        Tid tid = Place(fits ? old.Page : File.PageWithRoom(bytes, old.Page), RowAt(old), bytes);
        oldPage.Retire(old.Slot, _instance.Transaction);
        oldPage.IsFull |= !fits;
        isHeapOnly = fits && change.KeepsKeys;
        if (isHeapOnly)
        {
            oldPage[old.Slot].Next = (short)tid.Slot;
            oldPage[tid.Slot].IsHeapOnly = true;
        }

        int logged = fits
            ? LogTuple(tid.Page, ChangedPart(change))
            : LogTuple(tid.Page, WholeTuple(change.Length)) + RecordBytes.OtherPage + _relation.Change(old.Page);
        _instance.Log.Write(RecordBytes.Update + logged);
        Statistics.CountUpdate();
        return tid;
    }

    public void Delete(Tid version)
    {
        File[version.Page].Retire(version.Slot, _instance.Transaction);
        int key = _instance.Versions.LogicalLog ? RecordBytes.TupleHeader + _spec.KeySize : 0;
        _instance.Log.Write(RecordBytes.Delete + key + _relation.Change(version.Page));
        Statistics.CountDelete();
    }

    /// <summary>Reads a page for an index scan, and prunes it if heap_page_prune_opt would.</summary>
    public void Visit(int page)
    {
        _relation.File.Read(page);
        HeapPage state = File[page];
        bool hasDeadVersions = state.PrunableAfter != 0 && _instance.IsPast(state.PrunableAfter);
        if (hasDeadVersions && (state.IsFull || File.Room(page) < _roomBeforePruning))
        {
            Pruning pruning = Prune(page);

            // A dead line pointer still counts towards the next vacuum.
            Statistics.DeadRows -= pruning.Tuples - pruning.Dead;
        }
    }

    /// <summary>Follows an index entry through its chain of versions, in a page that has been read.</summary>
    public Visibility Follow(Tid entry, out Tid version)
    {
        HeapPage page = File[entry.Page];
        int slot = page[entry.Slot].State == SlotState.Redirect ? page[entry.Slot].Next : entry.Slot;
        Visibility found = Visibility.Dead;
        version = Tid.None;
        for (; slot != LinePointer.None && page[slot].HasTuple; slot = page[slot].Next)
        {
            if (page.Hint(slot, _instance.Transaction))
            {
                _relation.Hint(entry.Page);
            }

            if (page[slot].State == SlotState.Live)
            {
                version = new Tid(entry.Page, slot);
                return Visibility.Live;
            }

            found = _instance.IsPast(page[slot].Writer) ? found : Visibility.Old;
        }

        return found;
    }

    /// <summary>Sets a page's hint bits, and removes its dead versions.</summary>
    public Pruning Prune(int page)
    {
        if (File[page].HintAll(_instance.Transaction))
        {
            _relation.Hint(page);
        }

        Pruning pruning = File[page].Prune(_instance.Transaction);
        if (pruning.Tuples > 0)
        {
            int offsets = (2 * pruning.Redirected) + pruning.Dead + pruning.Unused;
            _instance.Log.Write(RecordBytes.Prune + _relation.Change(page, offsets * RecordBytes.Offset));
        }

        return pruning;
    }

    private int WholeTuple(int length) => RecordBytes.TupleHeader + Tuples.ColumnBytes(length);

    // Within a page, the bytes that two versions share at either end are left out. The key comes first, and is shared.
    private int ChangedPart(RowChange change)
    {
        if (_instance.Versions.LogicalLog)
        {
            return WholeTuple(change.Length);
        }

        int sharedEnds = change.ChangedBytes < change.Length ? 2 : 1;
        return RecordBytes.TupleHeader + (sharedEnds * RecordBytes.Offset) + change.ChangedBytes;
    }

    private Tid Place(int page, int row, int bytes) => new(page, File[page].Add(row, bytes, _instance.Transaction));

    private int LogTuple(int page, int describedIn)
    {
        if (File[page].Count == 1)
        {
            return _relation.Rebuild(page, describedIn);
        }

        bool isRepeated = _instance.Versions.LogicalLog && _relation.NeedsImage(page);
        return _relation.Change(page, describedIn) + (isRepeated ? describedIn : 0);
    }
}
