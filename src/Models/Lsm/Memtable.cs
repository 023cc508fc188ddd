using IndexSim.Core;
using IndexSim.Core.Units;
using IndexSim.Models.Lsm.Files;

namespace IndexSim.Models.Lsm;

/// <summary>
/// A memtable. A put only appends, and an overwrite takes a new entry, as in a skiplist. The hash table that gets need
/// and the ordered view that scans need are brought up to date on demand, so a workload pays only for the one it uses.
/// </summary>
internal sealed class Memtable
{
    private readonly Dictionary<long, int> _newest = [];
    private readonly OrderedKeys _ordered = new();
    private long[] _keys = [];
    private Entry[] _entries = [];
    private long _largest;
    private int _hashed;
    private int _sorted;

    public int Count { get; private set; }

    public ScaledBytes Bytes { get; private set; }

    /// <summary>Bytes in the values of all its entries, overwritten ones included.</summary>
    public long ValueBytes { get; private set; }

    /// <summary>The log position of its first entry.</summary>
    public long Since { get; set; }

    /// <summary>Whether a key would come after every other, straight after the last one put.</summary>
    public bool WouldAppend(long key) => Count == 0 || (key > _largest && _keys[Count - 1] == _largest);

    /// <summary>In the order in which they were put.</summary>
    public ReadOnlySpan<long> Keys => _keys.AsSpan(0, Count);

    public ReadOnlySpan<Entry> Entries => _entries.AsSpan(0, Count);

    public void Add(long key, Entry entry, double bytes)
    {
        if (Count == _keys.Length)
        {
            Arrays.Reserve(ref _keys, Count + 1);
            Arrays.Reserve(ref _entries, Count + 1);
        }

        _keys[Count] = key;
        _entries[Count] = entry;
        _largest = Count == 0 ? key : Math.Max(_largest, key);
        Count++;
        Bytes += new ScaledBytes(bytes);
        ValueBytes += entry.Length;
    }

    public bool Get(long key, out Entry entry)
    {
        for (; _hashed < Count; _hashed++)
        {
            _newest[_keys[_hashed]] = _hashed;
        }

        bool found = _newest.TryGetValue(key, out int place);
        entry = found ? _entries[place] : default;
        return found;
    }

    /// <summary>Every entry in key order, and a key's newest first.</summary>
    public Run Ordered()
    {
        for (; _sorted < Count; _sorted++)
        {
            _ordered.Add(_keys[_sorted], _entries[_sorted]);
        }

        return _ordered.Run;
    }

    public void Clear()
    {
        _ordered.Clear();
        _newest.Clear();
        Count = 0;
        Bytes = ScaledBytes.Zero;
        ValueBytes = 0;
        _hashed = 0;
        _sorted = 0;
    }
}
