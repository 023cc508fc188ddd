using IndexSim.Core;
using IndexSim.Core.Stores;
using IndexSim.Models.Lsm;
using IndexSim.Models.Shared;

namespace IndexSim.Models.IndexLog;

/// <summary>
/// An index with blind writes, beside a free record of what each write replaced. A real engine learns that late, as
/// compactions drop the old entries; here the log's garbage statistics are exact at once.
/// </summary>
internal sealed class TrackedIndex(LsmTree tree) : IExchangingIndex, ISelfChecking
{
    private readonly KeyTable _current = new();

    /// <summary>Whether all its memtables are waiting to be flushed.</summary>
    public bool IsFull => tree.SealedMemtables >= tree.Settings.Memtables;

    public bool Get(long key, out Entry entry) => tree.Get(key, out entry);

    public bool Exchange(long key, Entry entry, out Entry old)
    {
        tree.Put(key, entry);
        return _current.Exchange(key, entry, out old);
    }

    public bool Remove(long key, out Entry old)
    {
        tree.Delete(key);
        return _current.Remove(key, out old);
    }

    public void Seek(long key) => tree.Seek(key);

    public bool Next(out long key, out Entry entry) => tree.Next(out key, out entry);

    public bool Expect(Span<UpcomingCall> calls)
    {
        _current.Expect(calls);
        tree.Expect(calls);
        return true;
    }

    public IndexShape Describe() => tree.Describe();

    public IEnumerable<RunningTotal> Totals() => tree.Totals();

    public IReadOnlyList<PictureRow> Draw() => tree.Draw();

    public void CheckInvariants() => tree.CheckInvariants();
}
