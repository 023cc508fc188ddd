using System.Numerics;
using IndexSim.Core;
using IndexSim.Core.Units;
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

    private readonly int _valueSize;
    private readonly int _indexEntry;
    private readonly long _footer;

    /// <summary>
    /// What a block adds is shared out among the entries that it would hold if they were all of
    /// <paramref name="valueSize"/>.
    /// </summary>
    public FileFormat(LsmTreeSettings tree, IndexSpec spec, int valueSize, LsmMiniature miniature, DataSettings data)
    {
        _settings = tree.Lsm;
        _valueSize = valueSize;
        _footer = miniature.FileFooter;
        _indexEntry = _settings.IndexEntrySize ?? (spec.KeySize + BlockHandle);
        Codecs = new BlockCodecs(tree, spec, data);
        double fixedBytes = spec.KeySize + _settings.EntryOverhead;
        if (_settings.RestartInterval > 0)
        {
            // An entry says how much of the last key it shares, how much it adds, and how long its value is.
            double most = spec.IsSecondary ? SharedByRandomKeys(data.Rows) : spec.KeySize - 1;
            double shared = Math.Min(_settings.SharedPrefix, most);
            int unshared = spec.KeySize - (int)shared + 8;
            fixedBytes += VarintSize((int)shared) + VarintSize(unshared) + VarintSize(valueSize) - shared;
            double perBlock = EntriesPerBlock(fixedBytes + valueSize);
            double restarts = Math.Ceiling(perBlock / _settings.RestartInterval);
            double blockOverhead = BlockTrailer + (restarts * (shared + RestartOffset));
            fixedBytes += blockOverhead / perBlock;
        }

        Plain = new Encoding(Codec.None, fixedBytes, Ratio: 1);
    }

    public BlockCodecs Codecs { get; }

    /// <summary>What entries take with no codec.</summary>
    public Encoding Plain { get; }

    public static int VarintSize(int value) => (BitOperations.Log2((uint)value) / 7) + 1;

    /// <summary>The mean number of bytes that each of so many random keys shares with the one before.</summary>
    public static double SharedByRandomKeys(long keys)
    {
        // A key starts a new prefix of some length as often as there are distinct prefixes of that length.
        double shared = 0;
        for (double prefixes = 256; prefixes < 256.0 * keys; prefixes *= 256)
        {
            double distinct = prefixes * (1 - Math.Exp(-keys / prefixes));
            shared += 1 - (distinct / keys);
        }

        return shared;
    }

    public Encoding Encode(Codec codec, bool isOldest) => Codecs.Encode(codec, Plain, _valueSize, isOldest);

    /// <summary>The sizes of a file without its filter.</summary>
    public FileSizes Sizes(int entries, long valueBytes, Encoding encoding)
    {
        double raw = Plain.Bytes(entries, valueBytes);
        long blocks = (long)Math.Ceiling(entries / EntriesPerBlock(raw / entries));
        long data = (long)Math.Ceiling(encoding.Bytes(entries, valueBytes));
        return new FileSizes(data, blocks * _indexEntry, Filter: 0, _footer, (long)raw, encoding, FilterBits: 0);
    }

    /// <summary>What RocksDB adds to a file that is mostly tombstones, for the values that they will free.</summary>
    public ScaledBytes SurplusOf(SortedFile file)
    {
        // Its kDeletionWeightOnCompaction.
        const int Weight = 2;
        int excess = Math.Max(0, (2 * file.CountTombstones()) - file.Count);
        return new ScaledBytes(Math.Round((double)Weight * excess * _valueSize * file.Sizes.Encoding.Ratio));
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
            double length = file.Sizes.Encoding.Bytes(end - first, valueBytes);
            Arrays.Reserve(ref blocks, count + 1);
            blocks[count] = new Block
            {
                Offset = (long)offset,
                Length = Math.Max(1, (int)length),
                RawLength = (int)Plain.Bytes(end - first, valueBytes),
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
            if (!TakesMore(Plain.Bytes(end - first, valueBytes), Plain.EntryBytes + next))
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
