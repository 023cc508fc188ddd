using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Core.Units;
using IndexSim.Models.Miniatures;
using IndexSim.Models.Pages;

namespace IndexSim.Models.Hashing;

/// <summary>
/// What linear and extendible hashing share: rows in bucket pages behind the buffer pool, and large values in pages
/// that the buckets point into. The two differ in how a hash finds its bucket and in which bucket splits. Neither
/// shrinks: a delete frees an empty overflow page, but buckets are never merged.
/// </summary>
internal abstract class HashTable : IIndex, ISelfChecking
{
    // Sizes have fractions, so their running sums are off by a rounding error, far below this many bytes.
    private const double Tolerance = 0.01;

    private readonly ILargeValues? _large;
    private readonly int _keySize;
    private readonly int _largestInline;

    protected HashTable(BufferPool pool, IndexSpec spec, HashTableSettings settings)
    {
        Store = pool.Store;
        File = new BucketFile(pool, settings.Pages.Layout, spec);
        Miniature = pool.Miniature;
        _keySize = spec.KeySize;
        _largestInline = settings.LargestInline;
        if (File.Bytes(Math.Min(spec.LargestValue, _largestInline)) > File.Usable)
        {
            throw new CaseStoppedException(
                Status.Unsupported,
                $"A row with a key of {spec.KeySize} B does not fit in a bucket's page. Raise pageSize."
            );
        }

        if (spec.LargestValue > _largestInline)
        {
            TableLayout layout = settings.Pages.Layout;
            _large = settings.PrivateValuePages ? new PrivateValues(pool, layout) : new PackedValues(pool, layout);
        }
    }

    protected Store Store { get; }

    protected PageMiniature Miniature { get; }

    protected BucketFile File { get; }

    /// <summary>Each bucket's first page.</summary>
    protected List<BucketPage> Buckets { get; } = [];

    /// <summary>Memory that it takes to find a bucket.</summary>
    protected virtual ScaledBytes DirectoryBytes => ScaledBytes.Zero;

    public static CaseStoppedException CannotScan() =>
        new(Status.Unsupported, "A hash table keeps no key order, so it cannot scan. Use a B-tree or an LSM.");

    public bool Get(long key, out Entry entry)
    {
        BucketPage? page = File.Find(BucketOf(key), key, out int place);
        entry = page?.Entries[place] ?? default;
        if (IsLarge(entry))
        {
            entry = _large!.Read(entry.Tag);
        }

        return page is not null;
    }

    public void Put(long key, Entry entry)
    {
        BucketPage bucket = BucketOf(key);
        BucketPage? page = File.Find(bucket, key, out int place);
        Entry old = page?.Entries[place] ?? default;
        if (_large is not null && entry.Length > _largestInline)
        {
            uint row = IsLarge(old) ? _large.Update(old.Tag, entry) : _large.Insert(entry);
            entry = new Entry(_large.PointerSize, row, EntryKind.Reference);
            if (entry == old && !_large.RewritesPointer)
            {
                return;
            }
        }
        else if (IsLarge(old))
        {
            _large!.Delete(old.Tag);
        }

        if (page is null)
        {
            Add(key, entry);
        }
        else if (!File.TryReplace(page, place, entry))
        {
            File.Remove(bucket, page, place);
            Add(key, entry);
        }

        Store.Log.Record(_keySize + entry.Length);
    }

    public void Delete(long key)
    {
        BucketPage bucket = BucketOf(key);
        if (File.Find(bucket, key, out int place) is not { } page)
        {
            return;
        }

        if (IsLarge(page.Entries[place]))
        {
            _large!.Delete(page.Entries[place].Tag);
        }

        File.Remove(bucket, page, place);
        Store.Log.Record(_keySize);
    }

    public void Seek(long key) => throw CannotScan();

    public bool Next(out long key, out Entry entry) => throw new InvalidOperationException("No scan was started.");

    public IndexShape Describe()
    {
        double buckets = Miniature.AtFullSize(Buckets.Count);
        double pages = Miniature.AtFullSize(File.Pages);
        double directory = Miniature.AtFullSize(DirectoryBytes);
        var structure = new Dictionary<string, double>
        {
            [Metric.LeafPages.Key] = pages,
            [Metric.LeafFill.Key] = File.Used / File.Pages / File.Usable,
            [Metric.Buckets.Key] = buckets,
            [Metric.OverflowPages.Key] = pages - buckets,
        };
        AddFigures(structure);
        List<LevelShape> levels = directory > 0 ? [new("directory", 1, directory)] : [];
        levels.Add(new("buckets", buckets, buckets * File.StoredSize));
        levels.Add(new("overflow", pages - buckets, (pages - buckets) * File.StoredSize));

        // The one read that a get is allowed goes to the last page on its way, so every page that leads to another has
        // to be cached.
        double leading = pages - buckets;
        if (_large is { Count: > 0 })
        {
            levels.Add(_large.Describe());
            structure[Metric.HeapPages.Key] = levels[^1].Count;
            leading = pages;
        }

        return new IndexShape(directory + (leading * File.StoredSize), structure, levels);
    }

    public IReadOnlyList<PictureRow> Draw() => [.. Enumerable.Range(0, Buckets.Count).Select(DrawBucket)];

    public virtual void CheckInvariants()
    {
        BucketPage[] pages = [.. Buckets.SelectMany(bucket => bucket.Chain())];
        Invariant.Require(pages.Length == File.Pages, "every page in use is in a bucket");
        Invariant.Require(pages.All(CountsItsBytes), "pages count their bytes");
        Invariant.Require(pages.All(page => page.Used < File.Usable + Tolerance), "no page is overfull");
        Invariant.Require(
            pages.Sum(page => page.Entries.Take(page.Count).Count(IsLarge)) == (_large?.Count ?? 0),
            "each large value has one pointer"
        );
        foreach (BucketPage bucket in Buckets)
        {
            long[] keys = [.. bucket.Chain().SelectMany(page => page.Keys.Take(page.Count))];
            Invariant.Require(
                keys.All(key => BucketOf(key) == bucket) && keys.Distinct().Count() == keys.Length,
                "a key is once in the bucket that its hash names"
            );
            Invariant.Require(bucket.Chain().Skip(1).All(page => page.Count > 0), "no overflow page is empty");
        }

        _large?.CheckInvariants();
    }

    protected abstract BucketPage BucketOf(long key);

    /// <summary>Adds a key that is not in the table, and grows the table if that calls for it.</summary>
    protected abstract void Add(long key, Entry entry);

    protected abstract void AddFigures(Dictionary<string, double> structure);

    protected abstract string Label(int bucket);

    private bool IsLarge(Entry entry) => _large is not null && entry.Kind == EntryKind.Reference;

    private PictureRow DrawBucket(int bucket) =>
        new(Label(bucket), [.. Buckets[bucket].Chain().Select(page => page.Names())]);

    private bool CountsItsBytes(BucketPage page)
    {
        double bytes = page.Entries.Take(page.Count).Sum(entry => File.Bytes(entry.Length));
        return Math.Abs(page.Used - bytes) < Tolerance;
    }
}
