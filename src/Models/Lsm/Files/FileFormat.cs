using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>How many bytes entries, blocks, indexes and filters take in one index's files, and how well the filters work.</summary>
internal sealed class FileFormat(LsmSettings settings, int keySize)
{
    // A block's offset and length, beside its key in the index.
    private const int BlockHandle = 8;

    private readonly double _fixedBytes = keySize + settings.EntryOverhead;
    private readonly double _falsePositiveRate = FalsePositiveRate(settings.BloomBitsPerKey);

    /// <summary>The rate of a Bloom filter with the best whole number of hash functions.</summary>
    public static double FalsePositiveRate(double bitsPerKey)
    {
        double hashes = Math.Max(1, Math.Round(bitsPerKey * Math.Log(2)));
        return Math.Pow(1 - Math.Exp(-hashes / bitsPerKey), hashes);
    }

    public double Bytes(Entry entry) => Bytes(1, entry.Length);

    public double Bytes(long entries, long valueBytes) => (entries * _fixedBytes) + valueBytes;

    public FileSizes Sizes(int entries, long valueBytes, bool hasFilter)
    {
        double data = Bytes(entries, valueBytes);
        double blocks = Math.Ceiling(entries / Math.Max(1, Math.Floor(settings.BlockSize / (data / entries))));
        return new FileSizes((long)Math.Ceiling(data), (long)blocks * (keySize + BlockHandle), hasFilter ? (long)Math.Ceiling(entries * settings.BloomBitsPerKey / 8) : 0);
    }

    /// <summary>
    /// Whether a file's filter passes a key that the file lacks. No bits are kept: a hash of the two picks the unlucky keys at
    /// the filter's rate, and like a real filter picks the same ones each time.
    /// </summary>
    public bool IsFalsePositive(SortedFile file, long key) => Hash.Share(Hash.Mix(file.Id, key)) < _falsePositiveRate;

    /// <summary>Cuts a file into blocks, each ending before the entry that would overfill it. Returns how many there are.</summary>
    public int LayOut(SortedFile file, ref Block[] blocks)
    {
        int count = 0;
        double offset = 0;
        for (int place = 0; place < file.Count; count++)
        {
            double bytes = Bytes(file.Entries[place++]);
            while (place < file.Count && bytes + Bytes(file.Entries[place]) <= settings.BlockSize)
            {
                bytes += Bytes(file.Entries[place++]);
            }

            Arrays.Reserve(ref blocks, count + 1);
            blocks[count] = new Block { Offset = (long)offset, Length = (int)bytes, End = place };
            offset += bytes;
        }

        return count;
    }
}
