using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Core.Units;
using IndexSim.Models.Miniatures;

namespace IndexSim.Models.Hashing;

/// <summary>
/// Extendible hashing (Fagin, Nievergelt, Pippenger and Strong, TODS 1979). A directory in memory maps the low bits of
/// a hash to a bucket. A full bucket splits at once, and the directory doubles when that bucket already used all its
/// bits. It leaves out merging, and the directory's copy on storage.
/// </summary>
internal sealed class ExtendibleHash : HashTable
{
    /// <summary>A page number. Assumed.</summary>
    public const int SlotSize = 4;

    private readonly int _mostSlotsPerBucket;
    private BucketPage[] _directory;

    public ExtendibleHash(BufferPool pool, IndexSpec spec, ExtendibleHashSettings settings)
        : base(pool, spec, settings)
    {
        _mostSlotsPerBucket = settings.MaxSlotsPerBucket;
        Buckets.Add(File.NewPage());
        _directory = [Buckets[0]];
        Store.Context.Memory.Add(MemoryUse.Indexes, SlotSize);
    }

    protected override ScaledBytes DirectoryBytes => new((long)_directory.Length * SlotSize);

    public override void CheckInvariants()
    {
        base.CheckInvariants();
        Dictionary<BucketPage, int> slots = _directory.CountBy(bucket => bucket).ToDictionary();
        Invariant.Require(
            Buckets.All(bucket => slots.GetValueOrDefault(bucket) == _directory.Length >> bucket.Depth),
            "a bucket has a slot for each value of the bits that it does not use"
        );
    }

    protected override BucketPage BucketOf(long key) =>
        _directory[(int)BucketFile.HashOf(key) & (_directory.Length - 1)];

    protected override void Add(long key, Entry entry)
    {
        BucketPage bucket = BucketOf(key);
        while (IsFull(bucket, entry) && CanSplit(bucket))
        {
            Split(bucket, key);
            bucket = BucketOf(key);
        }

        File.Add(bucket, key, entry);
    }

    protected override void AddFigures(Dictionary<string, double> structure) =>
        structure[Metric.DirectoryDepth.Key] = Math.Log2(Miniature.AtFullSize(_directory.Length));

    protected override string Label(int bucket)
    {
        int depth = Buckets[bucket].Depth;
        int firstSlot = Array.IndexOf(_directory, Buckets[bucket]);
        string bits = depth == 0 ? "" : Convert.ToString(firstSlot, 2).PadLeft(depth, '0');
        return "hash *" + bits;
    }

    private bool IsFull(BucketPage bucket, Entry entry) =>
        bucket.Next is not null || File.FirstWithRoom(bucket, entry) is null;

    private bool CanSplit(BucketPage bucket)
    {
        bool hasSpareBit = 1 << bucket.Depth < _directory.Length;
        bool mayDouble = 2L * _directory.Length <= (long)_mostSlotsPerBucket * Buckets.Count;
        return hasSpareBit || mayDouble;
    }

    private void Split(BucketPage bucket, long key)
    {
        int bit = 1 << bucket.Depth;
        bool doubles = bit == _directory.Length;
        if (doubles)
        {
            Store.Context.Memory.Add(MemoryUse.Indexes, DirectoryBytes);
            _directory = [.. _directory, .. _directory];
        }

        Buckets.Add(File.Split(bucket));
        int lowBits = (int)BucketFile.HashOf(key) & (bit - 1);
        for (int slot = lowBits | bit; slot < _directory.Length; slot += 2 * bit)
        {
            _directory[slot] = Buckets[^1];
        }

        if (Store.Context.Steps.Watcher is { } watcher)
        {
            string directory = doubles ? " and doubles the directory" : "";
            watcher(new Picture($"key {PictureRow.Name(key)} splits its bucket{directory}", Draw()));
        }
    }
}
