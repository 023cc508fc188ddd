using IndexSim.Core;

namespace IndexSim.Models.Lsm.Files;

/// <summary>
/// Says whether a file's filter passes a key that the file lacks. No bits are kept: a hash of the two picks the unlucky
/// keys at the filter's rate, and like a real filter picks the same ones each time.
/// </summary>
internal sealed class BloomFilter(bool isBlocked)
{
    private const int CacheLineBits = 512;

    // LevelDB and RocksDB use no more hash functions than this.
    private const int MostHashes = 30;

    // Exp(-mean) would underflow for a mean a little above this.
    private const double MostKeysPerLine = 700;

    private readonly Dictionary<double, double> _rates = [];
    private (double Bits, double Rate) _last = (0, 1);

    /// <summary>The rate with the best whole number of hash functions.</summary>
    public double FalsePositiveRate(double bitsPerKey)
    {
        if (bitsPerKey != _last.Bits)
        {
            if (!_rates.TryGetValue(bitsPerKey, out double rate))
            {
                rate = BestRate(bitsPerKey);
                _rates[bitsPerKey] = rate;
            }

            _last = (bitsPerKey, rate);
        }

        return _last.Rate;
    }

    public bool IsFalsePositive(SortedFile file, long key) =>
        Hash.Share(Hash.Mix(file.Id, key)) < FalsePositiveRate(file.Sizes.FilterBits);

    private double BestRate(double bitsPerKey)
    {
        if (bitsPerKey == 0)
        {
            return 1;
        }

        double RateWith(int hashes) => isBlocked ? BlockedRate(bitsPerKey, hashes) : Rate(1 / bitsPerKey, hashes);
        return Enumerable.Range(1, MostHashes).Min(RateWith);
    }

    private static double Rate(double keysPerBit, int hashes) => Math.Pow(1 - Math.Exp(-hashes * keysPerBit), hashes);

    // All of a key's bits are in one cache line, and the number of keys in a line is Poisson (Putze, Sanders and
    // Singler, 2007).
    private static double BlockedRate(double bitsPerKey, int hashes)
    {
        double mean = Math.Min(CacheLineBits / bitsPerKey, MostKeysPerLine);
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
