using IndexSim.Core;
using IndexSim.Core.Units;
using IndexSim.Models.Shared;

namespace IndexSim.Models.Lsm.Files;

/// <summary>
/// An immutable file of sorted entries in blocks, with a block index and perhaps a filter. The objects are reused.
/// </summary>
internal sealed class SortedFile(int capacity, IFile file, FileKind kind) : SortedKeys(capacity)
{
    /// <summary>About what the object takes, without its arrays.</summary>
    public const int OwnBytes = 256;

    // About what an open file takes.
    private const int OpenFileBytes = 64;

    // A file's last id in the cache, far above any block's.
    private const int LastId = (1 << 28) - 1;

    // A scale far past the floors could make one file stand for any number. This bounds the memory that it takes.
    private const int MostParts = 64;

    private Block[] _blocks = [];
    private AbsentKeys _absent;
    private int[] _metadataFrames = [];
    private double[] _times = [];

    public IFile File { get; set; } = file;

    public FileKind Kind => kind;

    /// <summary>Its place in the order in which the store's files were written.</summary>
    public long Number { get; set; }

    /// <summary>Unique to each use of the object, and the first of its blocks' ids in the cache.</summary>
    public long Id { get; private set; }

    public KeyRange Range { get; private set; }

    public FileSizes Sizes { get; private set; }

    public ScaledBytes Bytes { get; private set; }

    /// <summary>What its tombstones add to its size when compactions are chosen.</summary>
    public ScaledBytes Surplus { get; set; }

    /// <summary>The size that it counts as when compactions are chosen.</summary>
    public ScaledBytes Weight => Bytes + Surplus;

    /// <summary>The gets that looked here first and had to go on, since it entered its level.</summary>
    public int WastedSeeks { get; set; }

    /// <summary>When its newest entry was flushed, if its policy keeps time.</summary>
    public long WrittenAt { get; set; }

    /// <summary>How many real files it stands for: 1, unless a coarse miniature has fewer and larger ones.</summary>
    public double RealFiles { get; private set; }

    public double LogRealFiles { get; private set; }

    /// <summary>0 until <see cref="BlockOf"/> has been called.</summary>
    public int BlockCount { get; private set; }

    /// <summary>When each entry was written, in flushes, if the policy needs to know.</summary>
    public ReadOnlySpan<double> Times => _times.AsSpan(0, Count);

    public double OldestTime { get; private set; }

    public double NewestTime { get; private set; }

    /// <summary>Whether its index and filter are held beside the cache.</summary>
    public bool PinsMetadata { get; set; }

    public ref AbsentKeys Absent => ref _absent;

    /// <summary>The real files that it stands for, rounded. Each has an index and a filter of its own.</summary>
    public int Parts { get; private set; }

    /// <summary>The frames in the cache of each part's index and filter, in turn.</summary>
    public int[] MetadataFrames => _metadataFrames;

    /// <summary>Whether a compaction has reserved it.</summary>
    public bool IsBusy { get; set; }

    /// <summary>
    /// Changes whenever the file's place in a picking queue does, which makes its older places stale.
    /// </summary>
    public int Stamp { get; set; }

    public void Seal(long id, FileSizes sizes, double realFiles)
    {
        RealFiles = realFiles;
        LogRealFiles = realFiles == 1 ? 0 : Math.Log2(realFiles);
        Parts = (int)Math.Min(Math.Round(realFiles), MostParts);
        Arrays.Reserve(ref _metadataFrames, 2 * Parts);
        Array.Clear(_metadataFrames);
        Id = id;
        Sizes = sizes;
        Bytes = new ScaledBytes(sizes.Total);
        IsBusy = false;
        BlockCount = 0;
        Range = new KeyRange(Keys[0], Last);
        _absent.Reset();
    }

    public void SetTimes(ReadOnlySpan<double> times)
    {
        Arrays.Reserve(ref _times, times.Length);
        times.CopyTo(_times);
        OldestTime = double.PositiveInfinity;
        NewestTime = 0;
        foreach (double time in times)
        {
            OldestTime = Math.Min(OldestTime, time);
            NewestTime = Math.Max(NewestTime, time);
        }
    }

    /// <summary>The number of the block that holds an entry.</summary>
    public int BlockOf(int place, FileFormat format)
    {
        // Most files are compacted away without being read, so blocks are only laid out when one is.
        if (BlockCount == 0)
        {
            BlockCount = format.LayOut(this, ref _blocks);
        }

        int block = (int)((long)place * BlockCount / Count);
        while (_blocks[block].End <= place)
        {
            block++;
        }

        while (block > 0 && _blocks[block - 1].End > place)
        {
            block--;
        }

        return block;
    }

    /// <summary>The first place whose key is not below this one.</summary>
    public int PlaceOf(long key) => LowerBound(key, Range.Low, Range.High);

    /// <summary>Starts loading what a search for a key will need.</summary>
    public void PrefetchSearch(long key)
    {
        Prefetch.Item(Keys, KeySearch.Guess(Count, key, Range.Low, Range.High));
        Prefetch.Start(File, OpenFileBytes);
    }

    /// <summary>Starts loading what a read of an entry and its block will need.</summary>
    public void PrefetchRead(int place)
    {
        double share = (double)place / Count;
        int block = (int)(share * BlockCount);
        Prefetch.Item(Entries, place);
        Prefetch.Items(_blocks, block - 1, block + 1);
        File.Expect((long)(share * Bytes.Value));
    }

    public int CountTombstones()
    {
        int tombstones = 0;
        foreach (Entry entry in Entries.AsSpan(0, Count))
        {
            tombstones += entry.IsTombstone ? 1 : 0;
        }

        return tombstones;
    }

    public ref Block BlockAt(int number) => ref _blocks[number];

    /// <summary>The id in the cache of the item at a place in <see cref="MetadataFrames"/>.</summary>
    public long MetadataId(int item) => Id + LastId - item;
}

/// <summary>The parts of a file, in bytes, and the size of its data before its codec.</summary>
internal readonly record struct FileSizes(
    long Data,
    long Index,
    long Filter,
    long Footer,
    long RawData,
    Encoding Encoding,
    double FilterBits
)
{
    public Codec Codec => Encoding.Codec;

    public long Total => Data + Index + Filter + Footer;

    /// <summary>
    /// What has to be in memory for a get to read only the oldest run: above that, a file needs its filter or all its
    /// data.
    /// </summary>
    public long CacheNeeded(bool isOldest)
    {
        if (isOldest)
        {
            return Index;
        }

        return Index + (Filter > 0 ? Filter : RawData);
    }
}

/// <summary>A data block: the entry after its last, where it lies, and its frame in the cache.</summary>
internal struct Block
{
    public long Offset;
    public int Length;
    public int RawLength;
    public int End;
    public int Frame;
}
