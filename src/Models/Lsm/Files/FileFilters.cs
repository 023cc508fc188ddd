using IndexSim.Core;
using IndexSim.Models.Shared;

namespace IndexSim.Models.Lsm.Files;

/// <summary>What the filters of one tree's files hold, and how large they are.</summary>
internal sealed class FileFilters(LsmSettings lsm, FilterSettings settings)
{
    // A ribbon filter takes this much more than the least possible log2(1 / rate) bits a key. It is RocksDB's own
    // example: 7 bits in place of a Bloom filter's 10.
    private const double RibbonOverhead = 1.045;

    private readonly long _keysPerPrefix = settings.KeysPerPrefix ?? 1;

    public BloomFilter Bloom { get; } = new(lsm.BlockedBloom);

    /// <summary>Whether a get can ask only about its key's prefix.</summary>
    public bool HoldOnlyPrefixes { get; } = lsm.PrefixFilters && !settings.WholeKeyFilters;

    /// <summary>The keys that have the same prefix as this one.</summary>
    public KeyRange PrefixOf(long key)
    {
        long first = Key.SlotOf(key) / _keysPerPrefix * _keysPerPrefix;
        return new KeyRange(Key.At(first), Key.At(Math.Min(first + _keysPerPrefix, int.MaxValue)) - 1);
    }

    /// <summary>The size of the filter for some of a merge's keys.</summary>
    /// <param name="merged">The keys.</param>
    /// <param name="file">Which of them the file has.</param>
    /// <param name="bloomBits">The bits for each item that a Bloom filter would have.</param>
    /// <param name="level">The level that a compaction writes, or -1 for a flush.</param>
    public long Bytes(SortedKeys merged, Range file, double bloomBits, int level)
    {
        ReadOnlySpan<long> keys = merged.Keys.AsSpan(file);
        bool countsPrefixes = HoldOnlyPrefixes || (lsm.PrefixFilters && settings.KeysPerPrefix is not null);
        long items = (HoldOnlyPrefixes ? 0 : keys.Length) + (countsPrefixes ? CountPrefixes(keys) : 0);
        bool isRibbon = bloomBits > 0 && level >= settings.RibbonFromLevel;
        double bits = isRibbon ? -Math.Log2(Bloom.FalsePositiveRate(bloomBits)) * RibbonOverhead : bloomBits;
        return (long)Math.Ceiling(items * bits / 8);
    }

    private int CountPrefixes(ReadOnlySpan<long> keys)
    {
        int count = 0;
        long end = -1;
        foreach (long key in keys)
        {
            if (key > end)
            {
                end = PrefixOf(key).High;
                count++;
            }
        }

        return count;
    }
}
