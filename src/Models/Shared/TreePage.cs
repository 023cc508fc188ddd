using IndexSim.Core;

namespace IndexSim.Models.Shared;

/// <summary>A page of a B-tree that is filled by bytes, whether it is rewritten in place or copied.</summary>
internal abstract class TreePage(int capacity) : SortedKeys(capacity)
{
    /// <summary>0 for a leaf.</summary>
    public int Level { get; set; }

    /// <summary>What the values take in the page, added up.</summary>
    public int ValueBytes { get; set; }

    /// <summary>
    /// Where to split: the left page takes what fits in the target, and more if the right could not hold the rest.
    /// </summary>
    /// <param name="target">The bytes wanted in the left page.</param>
    /// <param name="usable">The bytes that a page holds.</param>
    /// <param name="entryBytes">What each entry takes, apart from its value.</param>
    /// <param name="valueBytes">What an entry's value takes in the page.</param>
    public int SplitPlace(double target, int usable, double entryBytes, Func<Entry, int> valueBytes)
    {
        double least = ValueBytes + (Count * entryBytes) - usable;
        double bytes = entryBytes + valueBytes(Entries[0]);
        int place = 1;
        for (; place < Count - 1; place++)
        {
            double next = bytes + entryBytes + valueBytes(Entries[place]);
            if (next > target && bytes >= least)
            {
                break;
            }

            bytes = next;
        }

        return place;
    }
}
