using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>
/// Says whether a file's filter passes a key that the file lacks. No bits are kept: a hash of the two picks the unlucky
/// keys at the filter's rate, and like a real filter picks the same ones each time.
/// </summary>
internal sealed class BloomFilter(bool isBlocked)
{
    private const int CacheLineBits = 512;

    private readonly Dictionary<double, double> _rates = [];
    private (double Bits, double Rate) _last = (0, 1);

    /// <summary>The rate with the best whole number of hash functions.</summary>
    public double FalsePositiveRate(double bitsPerKey)
    {
        if (bitsPerKey != _last.Bits)
        {
            _last = (
                bitsPerKey,
                _rates.TryGetValue(bitsPerKey, out double rate) ? rate : _rates[bitsPerKey] = BestRate(bitsPerKey)
            );
        }

        return _last.Rate;
    }

    public bool IsFalsePositive(SortedFile file, long key) =>
        Hash.Share(Hash.Mix(file.Id, key)) < FalsePositiveRate(file.Sizes.FilterBits);

    private double BestRate(double bitsPerKey) =>
        bitsPerKey == 0
            ? 1
            : Enumerable
                .Range(1, 30)
                .Min(hashes => isBlocked ? BlockedRate(bitsPerKey, hashes) : Rate(1 / bitsPerKey, hashes));

    private static double Rate(double keysPerBit, int hashes) => Math.Pow(1 - Math.Exp(-hashes * keysPerBit), hashes);

    // All of a key's bits are in one cache line, and the number of keys in a line is Poisson (Putze, Sanders and
    // Singler, 2007).
    private static double BlockedRate(double bitsPerKey, int hashes)
    {
        double mean = Math.Min(CacheLineBits / bitsPerKey, 700);
        double chance = Math.Exp(-mean);
        double rate = 0;
        for (int keys = 1; keys < (3 * mean) + 30; keys++)
        {
            chance *= mean / keys;
            rate += chance * Rate((double)keys / CacheLineBits, hashes);
        }

        return rate;
    }
}
