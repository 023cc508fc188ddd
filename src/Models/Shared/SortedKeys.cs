using System.Numerics;
using System.Runtime.InteropServices;
using IndexSim.Core;

namespace IndexSim.Models.Shared;

/// <summary>Ascending keys and their entries, in two flat arrays: a leaf, a file, or a piece of a memtable.</summary>
internal class SortedKeys(int capacity)
{
    public long[] Keys { get; private set; } = new long[capacity];

    public Entry[] Entries { get; private set; } = new Entry[capacity];

    public int Count { get; set; }

    public long Last => Keys[Count - 1];

    /// <summary>The first place whose key is not below <paramref name="key"/>.</summary>
    public int LowerBound(long key) => KeySearch.Bisect(Keys.AsSpan(0, Count), key);

    /// <summary>The same place, found sooner by one who knows the range that the keys span.</summary>
    public int LowerBound(long key, long low, long high) =>
        KeySearch.Interpolate(Keys.AsSpan(0, Count), key, low, high);

    /// <summary>Whether that search would end at this place.</summary>
    public bool IsPlace(long key, int place) => KeySearch.IsPlace(Keys.AsSpan(0, Count), key, place);

    /// <summary>Starts loading the keys and entries among which that search is likely to end.</summary>
    public void PrefetchAround(long key, long low, long high)
    {
        const int PerCacheLine = 8;
        int guess = KeySearch.Guess(Count, key, low, high);
        Prefetch.Items(Keys, guess - PerCacheLine, guess + PerCacheLine);
        Prefetch.Items(Entries, guess - PerCacheLine, guess + PerCacheLine);
    }

    /// <summary>
    /// The keys by name, from a place on. An inner page's first key separates nothing, so it is left out.
    /// </summary>
    public string[] Names(int first = 0) =>
        [.. Enumerable.Range(0, Count).Skip(first).Select(place => PictureRow.Name(Keys[place], Entries[place]))];

    public long ValueBytesIn(int first, int count)
    {
        ReadOnlySpan<Entry> entries = Entries.AsSpan(first, count);
        ReadOnlySpan<Vector<long>> vectors = MemoryMarshal.Cast<Entry, Vector<long>>(entries);
        Vector<long> sums = Vector<long>.Zero;
        foreach (Vector<long> vector in vectors)
        {
            // A length is an entry's lowest bits.
            sums += vector & new Vector<long>(Entry.MaxLength);
        }

        long bytes = Vector.Sum(sums);
        foreach (Entry entry in entries[(vectors.Length * Vector<long>.Count)..])
        {
            bytes += entry.Length;
        }

        return bytes;
    }

    public bool HasAt(int place, long key) => place < Count && Keys[place] == key;

    public void Reserve(int count)
    {
        if (count > Keys.Length)
        {
            long[] keys = Keys;
            Entry[] entries = Entries;
            Arrays.Reserve(ref keys, count);
            Arrays.Reserve(ref entries, count);
            Keys = keys;
            Entries = entries;
        }
    }

    public void Insert(int place, long key, Entry entry)
    {
        Reserve(Count + 1);
        if (place < Count)
        {
            Array.Copy(Keys, place, Keys, place + 1, Count - place);
            Array.Copy(Entries, place, Entries, place + 1, Count - place);
        }

        Keys[place] = key;
        Entries[place] = entry;
        Count++;
    }

    public void RemoveAt(int place)
    {
        Count--;
        Array.Copy(Keys, place + 1, Keys, place, Count - place);
        Array.Copy(Entries, place + 1, Entries, place, Count - place);
    }

    public void Append(SortedKeys source, int first, int count)
    {
        Reserve(Count + count);
        source.Keys.AsSpan(first, count).CopyTo(Keys.AsSpan(Count));
        source.Entries.AsSpan(first, count).CopyTo(Entries.AsSpan(Count));
        Count += count;
    }

    /// <summary>Moves everything from <paramref name="place"/> on to the end of <paramref name="target"/>.</summary>
    public void MoveTail(int place, SortedKeys target)
    {
        target.Append(this, place, Count - place);
        Count = place;
    }
}
