using IndexSim.Core;
using IndexSim.Models.Shared;

namespace IndexSim.Models.Lsm.Files;

/// <summary>What the filters of one tree's files hold, and how large they are.</summary>
internal sealed class FileFilters(LsmSettings lsm, FilterSettings settings, bool isFullSize)
{
    // A ribbon filter takes this much more than the least possible log2(1 / rate) bits a key. It is RocksDB's own
    // example: 7 bits in place of a Bloom filter's 10.
    private const double RibbonOverhead = 1.045;

    private const int CacheLine = 64;

    // A rate is worked out once for each number of bits, so those are kept to this many steps in a bit.
    private const double StepsPerBit = 16;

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

    /// <summary>The filter for some of a merge's keys: its size, and the bits that give its rate.</summary>
    /// <param name="merged">The keys.</param>
    /// <param name="file">Which of them the file has.</param>
    /// <param name="bloomBits">The bits for each item that a Bloom filter would have.</param>
    /// <param name="level">The level that a compaction writes, or -1 for a flush.</param>
    public (long Bytes, double BloomBits) For(SortedKeys merged, Range file, double bloomBits, int level)
    {
        ReadOnlySpan<long> keys = merged.Keys.AsSpan(file);
        bool countsPrefixes = HoldOnlyPrefixes || (lsm.PrefixFilters && settings.KeysPerPrefix is not null);
        long items = (HoldOnlyPrefixes ? 0 : keys.Length) + (countsPrefixes ? CountPrefixes(keys) : 0);
        if (bloomBits > 0 && level >= settings.RibbonFromLevel)
        {
            double bits = -Math.Log2(Bloom.FalsePositiveRate(bloomBits)) * RibbonOverhead;
            return ((long)Math.Ceiling(items * bits / 8), bloomBits);
        }

        long bytes = (long)Math.Ceiling(items * bloomBits / 8);
        if (!lsm.BlockedBloom || !isFullSize)
        {
            return (bytes, bloomBits);
        }

        // A blocked filter is whole cache lines, which gives a file of few keys more bits for each.
        bytes = Size.RoundUp(bytes, CacheLine);
        return (bytes, Math.Round(StepsPerBit * 8 * bytes / items) / StepsPerBit);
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
