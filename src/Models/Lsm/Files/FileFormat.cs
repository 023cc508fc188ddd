using System.Numerics;
using IndexSim.Core;
using IndexSim.Models.Miniatures;

namespace IndexSim.Models.Lsm.Files;

/// <summary>How many bytes entries, blocks, indexes and filters take in one index's files.</summary>
internal sealed class FileFormat
{
    // A block's offset and length, beside its key in the index.
    private const int BlockHandle = 8;

    // LevelDB's and RocksDB's blocks have an offset for each restart point.
    private const int RestartOffset = 4;

    // They end with the count of those, a codec and a checksum.
    private const int BlockTrailer = 9;

    private readonly LsmSettings _settings;
    private readonly double _compressesTo;
    private readonly double _fixedBytes;
    private readonly int _indexEntry;
    private readonly long _footer;

    /// <summary>
    /// What a block adds is shared out among the entries that it would hold if they were all of
    /// <paramref name="valueSize"/>.
    /// </summary>
    public FileFormat(LsmSettings settings, int keySize, int valueSize, LsmMiniature miniature, double compressesTo)
    {
        _settings = settings;
        _compressesTo = compressesTo;
        _footer = miniature.FileFooter;
        _indexEntry = settings.IndexEntrySize ?? (keySize + BlockHandle);
        _fixedBytes = keySize + settings.EntryOverhead;
        if (settings.RestartInterval > 0)
        {
            // An entry says how much of the last key it shares, how much it adds, and how long its value is.
            int shared = Math.Min(settings.SharedPrefix, keySize - 1);
            _fixedBytes += VarintSize(shared) + VarintSize(keySize - shared + 8) + VarintSize(valueSize) - shared;
            double perBlock = EntriesPerBlock(_fixedBytes + valueSize);
            double restarts = Math.Ceiling(perBlock / settings.RestartInterval);
            double blockOverhead = BlockTrailer + (restarts * (shared + RestartOffset));
            _fixedBytes += blockOverhead / perBlock;
        }
    }

    public static int VarintSize(int value) => (BitOperations.Log2((uint)value) / 7) + 1;

    /// <summary>
    /// Bytes in the file. A codec works on whole blocks, so keys and headers are assumed to shrink as values do.
    /// </summary>
    public double Bytes(long entries, long valueBytes, Codec codec) =>
        ((entries * _fixedBytes) + valueBytes) * (codec == Codec.None ? 1 : _compressesTo);

    public FileSizes Sizes(int entries, long valueBytes, Codec codec, double filterBits)
    {
        double raw = Bytes(entries, valueBytes, Codec.None);
        long blocks = (long)Math.Ceiling(entries / EntriesPerBlock(raw / entries));
        long filter = (long)Math.Ceiling(entries * filterBits / 8);
        return new FileSizes(
            (long)Math.Ceiling(Bytes(entries, valueBytes, codec)),
            blocks * _indexEntry,
            filter,
            _footer,
            (long)raw,
            codec,
            filterBits
        );
    }

    /// <summary>Cuts a file into blocks, and returns how many there are.</summary>
    public int LayOut(SortedFile file, ref Block[] blocks)
    {
        int count = 0;
        double offset = 0;
        int first = 0;
        while (first < file.Count)
        {
            (int end, long valueBytes) = FillBlock(file, first);
            double length = Bytes(end - first, valueBytes, file.Sizes.Codec);
            Arrays.Reserve(ref blocks, count + 1);
            blocks[count] = new Block
            {
                Offset = (long)offset,
                Length = Math.Max(1, (int)length),
                RawLength = (int)Bytes(end - first, valueBytes, Codec.None),
                End = end,
            };
            offset += length;
            first = end;
            count++;
        }

        return count;
    }

    private (int End, long ValueBytes) FillBlock(SortedFile file, int first)
    {
        long valueBytes = file.Entries[first].Length;
        int end = first + 1;
        while (end < file.Count)
        {
            int next = file.Entries[end].Length;
            if (!TakesMore(Bytes(end - first, valueBytes, Codec.None), _fixedBytes + next))
            {
                break;
            }

            valueBytes += next;
            end++;
        }

        return (end, valueBytes);
    }

    private bool TakesMore(double bytes, double next) =>
        bytes + next <= _settings.BlockSize || bytes <= _settings.BlockSize * (1 - _settings.BlockSlack);

    private double EntriesPerBlock(double entryBytes)
    {
        double fitting = Math.Max(1, Math.Floor(_settings.BlockSize / entryBytes));
        return TakesMore(fitting * entryBytes, entryBytes) ? fitting + 1 : fitting;
    }
}
