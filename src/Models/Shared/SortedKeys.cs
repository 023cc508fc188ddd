using IndexSim.Core;

namespace IndexSim.Models.Shared;

/// <summary>Ascending keys and their entries, in two flat arrays: a leaf, a file, or a piece of a memtable.</summary>
internal class SortedKeys(int capacity)
{
    public long[] Keys { get; private set; } = new long[capacity];

    public Entry[] Entries { get; private set; } = new Entry[capacity];

    public int Count { get; set; }

    public long Last => Keys[Count - 1];

    /// <summary>
    /// The first place whose key is not below <paramref name="key"/>. It does not branch, since a search cannot be
    /// predicted.
    /// </summary>
    public static int LowerBound(ReadOnlySpan<long> keys, long key)
    {
        int first = 0;
        int length = keys.Length;
        while (length > 1)
        {
            int half = length >> 1;

            // Keys are not negative, so the difference cannot overflow and its sign is the comparison.
            int isBelowMask = (int)((keys[first + half - 1] - key) >> 63);
            first += half & isBelowMask;
            length -= half;
        }

        return length == 1 && keys[first] < key ? first + 1 : first;
    }

    public int LowerBound(long key) => LowerBound(Keys.AsSpan(0, Count), key);

    /// <summary>
    /// The same place, found by interpolating within the range that the keys span. They are spread almost evenly, so
    /// this touches two or three cache lines where bisection touches a dozen. What a real engine's search costs is
    /// charged apart from this.
    /// </summary>
    public int LowerBound(long key, long low, long high)
    {
        ReadOnlySpan<long> keys = Keys.AsSpan(0, Count);
        if (keys.Length < 8 || high <= low)
        {
            return LowerBound(keys, key);
        }

        double density = keys.Length / (double)(high - low);
        int guess = Math.Clamp((int)((key - low) * density), 0, keys.Length - 1);
        guess = Math.Clamp((int)(guess + ((key - keys[guess]) * density)), 0, keys.Length - 1);

        // Widen the guess until it brackets the key.
        int first = guess;
        int end = guess;
        for (int step = 4; first > 0 && keys[first - 1] >= key; step *= 2)
        {
            end = first - 1;
            first = Math.Max(first - step, 0);
        }

        for (int step = 4; end < keys.Length && keys[end] < key; step *= 2)
        {
            first = end + 1;
            end = Math.Min(end + step, keys.Length);
        }

        return first + LowerBound(keys[first..end], key);
    }

    /// <summary>
    /// The keys by name, from a place on. An inner page's first key separates nothing, so it is left out.
    /// </summary>
    public string[] Names(int first = 0) =>
        [.. Enumerable.Range(0, Count).Skip(first).Select(place => PictureRow.Name(Keys[place], Entries[place]))];

    public long ValueBytesIn(int first, int count)
    {
        long bytes = 0;
        foreach (Entry entry in Entries.AsSpan(first, count))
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
