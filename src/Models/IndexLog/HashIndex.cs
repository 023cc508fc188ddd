using IndexSim.Core;
using IndexSim.Core.Stores;
using IndexSim.Core.Units;
using IndexSim.Models.Shared;

namespace IndexSim.Models.IndexLog;

/// <summary>
/// A hash table in memory with an entry for every key. It holds the keys as Bitcask's does, or like FASTER's only a few
/// bits of their hashes. Resizing, and the extra read when two keys have the same bits, are left out.
/// </summary>
internal sealed class HashIndex(Store store, int keySize, double overhead) : IExchangingIndex
{
    private readonly KeyTable _entries = new();
    private double _bytes;

    public bool Get(long key, out Entry entry) => Charged(_entries.TryGet(key, out entry));

    public bool Exchange(long key, Entry entry, out Entry old)
    {
        bool found = Charged(_entries.Exchange(key, entry, out old));
        Hold(found ? entry.Length - old.Length : keySize + overhead + entry.Length);
        return found;
    }

    public bool Remove(long key, out Entry old)
    {
        bool found = Charged(_entries.Remove(key, out old));
        Hold(found ? -(keySize + overhead + old.Length) : 0);
        return found;
    }

    public bool Peek(long key, out Entry entry) => _entries.TryGet(key, out entry);

    public void Seek(long key) =>
        throw new CaseStoppedException(
            Status.Unsupported,
            "A hash index keeps no key order, so it cannot scan. Set index to btree or lsm."
        );

    public bool Next(out long key, out Entry entry) => throw new InvalidOperationException("No scan was started.");

    public bool Expect(Span<UpcomingCall> calls)
    {
        _entries.Expect(calls);
        return true;
    }

    public IndexShape Describe() =>
        new(store.Miniature.AtFullSize(new ScaledBytes(_bytes)), new Dictionary<string, double>(), []);

    // Hashes tell other keys apart, so only the one that matches is compared.
    private bool Charged(bool found)
    {
        store.Context.Steps.Compare(found ? 1 : 0);
        return found;
    }

    private void Hold(double bytes)
    {
        long before = (long)_bytes;
        _bytes += bytes;
        store.Context.Memory.Add(MemoryUse.Indexes, (long)_bytes - before);
    }
}
