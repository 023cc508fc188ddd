using IndexSim.Core;
using IndexSim.Models;

namespace IndexSim.Samples;

/// <summary>
/// No index at all: a row's key says which page it is in. It is the floor that a B-tree's costs can be set beside.
/// </summary>
[Component("paged-array", "Rows at fixed places in pages, found by arithmetic")]
public sealed record PagedArraySettings : StoreSettings
{
    [Setting("The share of each page that holds rows.", Unit.Share, Min = 0.1)]
    public double Fill { get; init; } = 1;

    // Brings pageSize, logSize, doublewrite and the rest.
    [Inline]
    public PageSettings Pages { get; init; } = new();

    public override double SpaceNeeded(DataSettings data) => 3 * data.Bytes / Fill;

    // The store has the cache and the log. A buffer pool adds dirty pages, their cleaner and checkpoints.
    protected override Func<IndexSpec, IIndex> Build(Store store)
    {
        var pool = new BufferPool(store, Pages);
        return spec =>
            spec.IsSecondary || spec.KeySize + spec.LargestValue > Fill * Pages.PageSize
                ? throw new CaseStoppedException(
                    Status.Unsupported,
                    "A paged array has no secondary indexes, and a row has to fit in a page."
                )
                : new PagedArray(pool, spec, (int)(Fill * Pages.PageSize / (spec.KeySize + spec.LargestValue)));
    }
}

internal sealed class PagedArray(BufferPool pool, IndexSpec spec, int rowsPerPage) : IIndex
{
    private readonly PagedFile _file = pool.CreateFile();
    private readonly Dictionary<long, Entry> _rows = [];

    public bool Get(long key, out Entry entry)
    {
        _file.Read(PageOf(key));
        pool.Store.Context.Steps.Compare(1);
        return _rows.TryGetValue(key, out entry);
    }

    public void Put(long key, Entry entry)
    {
        Change(key, entry.Length);
        _rows[key] = entry;
    }

    public void Delete(long key)
    {
        Change(key, 0);
        _rows.Remove(key);
    }

    public void Seek(long key) => throw new CaseStoppedException(Status.Unsupported, "This sample does not scan.");

    public bool Next(out long key, out Entry entry) => throw new InvalidOperationException("No scan was started.");

    // Results are for the full system, so counts grow by the miniature's scale.
    public IndexShape Describe()
    {
        double pages = pool.Store.Context.Scale.Grow(_file.PagesInUse);
        return new IndexShape(
            CacheNeeded: 0,
            new Dictionary<string, double> { ["leafPages"] = pages },
            [new LevelShape("pages", pages, pages * pool.Settings.PageSize)]
        );
    }

    private void Change(long key, int valueBytes)
    {
        int page = PageOf(key);
        _file.Read(page);
        _file.Modify(page);
        pool.Store.Log.Record(spec.KeySize + valueBytes);
    }

    private int PageOf(long key)
    {
        int page = (int)(Key.SlotOf(key) / rowsPerPage);
        while (_file.PagesInUse <= page)
        {
            _file.Allocate();
        }

        return page;
    }
}

/// <summary>A device whose time is a fixed delay and then a transfer over one link.</summary>
[Component("far-memory", "Memory across a network link")]
public sealed record FarMemorySettings : DeviceSettings
{
    [Setting("The round trip.", Min = 1e-8, Max = 1)]
    public Duration RoundTrip { get; init; } = Duration.FromMicroseconds(3);

    [Setting("The link's speed.", Unit.BytesPerSecond, Min = Size.MB)]
    public double Bandwidth { get; init; } = 12.5e9;

    public override Device Build(DeviceContext context) => new FarMemory(this, context);
}

internal sealed class FarMemory(FarMemorySettings settings, DeviceContext context) : Device(context.ScaledCapacity)
{
    private readonly ServerPool _link = new("link");

    public override IReadOnlyList<Resource> Resources => [_link];

    public override void Submit(in IoRequest request) =>
        context.Clock.Schedule(
            _link.Serve(context.Clock.Now, Duration.FromSeconds(request.Length / settings.Bandwidth))
                + settings.RoundTrip,
            request.Waiter
        );
}
