using IndexSim.Core;

namespace IndexSim.Referee.Engines;

/// <summary>
/// A copy of an index's entries, which answers a workload whose calls reach the real engine only later. No figure
/// comes from it.
/// </summary>
internal sealed class KeyCopy
{
    private readonly Dictionary<long, Entry> _entries = [];

    // Only a workload that scans pays for keeping the keys in order.
    private SortedSet<long>? _ordered;
    private SortedSet<long>.Enumerator _cursor;

    public bool Get(long key, out Entry entry) => _entries.TryGetValue(key, out entry);

    public void Put(long key, Entry entry)
    {
        _entries[key] = entry;
        _ordered?.Add(key);
    }

    /// <summary>Returns whether the key was there.</summary>
    public bool Delete(long key)
    {
        _ordered?.Remove(key);
        return _entries.Remove(key);
    }

    public void Seek(long key)
    {
        _ordered ??= [.. _entries.Keys];
        _cursor = _ordered.GetViewBetween(key, long.MaxValue).GetEnumerator();
    }

    public bool Next(out long key, out Entry entry)
    {
        bool found = _cursor.MoveNext();
        key = _cursor.Current;
        entry = found ? _entries[key] : default;
        return found;
    }
}
