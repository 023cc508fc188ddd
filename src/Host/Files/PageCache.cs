using IndexSim.Core;
using IndexSim.Core.Caching;

namespace IndexSim.Host.Files;

/// <summary>
/// The operating system's cache of data files, and the thread that writes its dirty pages back. Bytes that files were
/// given are either on the device, absorbed or still dirty.
/// </summary>
internal sealed class PageCache : IWorker
{
    // The flusher starts at this dirty share of the cache, as with Linux's vm.dirty_background_ratio.
    private const double BackgroundShare = 0.1;

    // Writers have to wait at this share, as with Linux's vm.dirty_ratio.
    private const double ThrottleShare = 0.2;

    // Dirty pages are written after this long in any case, as with Linux's vm.dirty_expire_centisecs.
    private const int ExpirySeconds = 30;

    // Requests in flight at once. Assumed.
    private const int Batch = 32;

    private readonly Steps _steps;
    private readonly Background _background;
    private readonly Scale _scale;

    // Files that may have dirty pages take turns.
    private readonly Queue<CachedPages> _files = new();
    private (CachedPages File, int Page)[] _frames = [];
    private MetadataCache? _metadata;
    private long _expiredBytes;

    public PageCache(Func<long> capacity, Steps steps, Background background, Scale scale)
    {
        _steps = steps;
        _background = background;
        _scale = scale;
        Pages = new Cache(CachePolicy.Lru, capacity)
        {
            Evicting = frame => _frames[frame].File.WriteBack(_frames[frame].Page),
        };
        background.Add(this);
        background.Every(scale.Shrink(Duration.FromSeconds(ExpirySeconds)), Expire);
    }

    public string Pool => "osFlusher";

    public Cache Pages { get; }

    /// <summary>It is made on first use, so that other runs do not pay for it.</summary>
    public MetadataCache Metadata => _metadata ??= new MetadataCache(Pages, _scale);

    public long DirtyBytes { get; set; }

    /// <summary>Bytes that never reached the device, because they were rewritten or deleted first.</summary>
    public long AbsorbedBytes { get; set; }

    private bool IsDue => DirtyBytes > 0 && (_expiredBytes > 0 || DirtyBytes > BackgroundShare * Pages.WholeCapacity);

    public int Add(CachedPages file, int page, long id)
    {
        int frame = Pages.Add(id, Size.Page);
        Arrays.Reserve(ref _frames, frame + 1);
        _frames[frame] = (file, page);
        return frame;
    }

    public void NoteUse(int frame, long id) => _metadata?.NoteBlockUse(frame, id);

    /// <summary>Called after a write. A writer that has outrun the flusher has to wait for the device.</summary>
    public void Balance(CachedPages file)
    {
        if (!file.IsQueued)
        {
            file.IsQueued = true;
            _files.Enqueue(file);
        }

        while (DirtyBytes > ThrottleShare * Pages.WholeCapacity)
        {
            WriteNext();
        }

        if (IsDue)
        {
            _background.Wake();
        }
    }

    public bool Work()
    {
        if (!IsDue)
        {
            _expiredBytes = 0;
            return false;
        }

        _steps.BeginGroup();
        for (int i = 0; i < Batch && IsDue; i++)
        {
            WriteNext();
        }

        _steps.EndGroup();
        return true;
    }

    /// <summary>Has as much written back as is dirty now.</summary>
    public void Expire()
    {
        _expiredBytes = DirtyBytes;
        _background.Wake();
    }

    private void WriteNext()
    {
        CachedPages file = _files.Dequeue();
        _expiredBytes -= file.WriteNext();
        file.IsQueued = file.DirtyPages > 0;
        if (file.IsQueued)
        {
            _files.Enqueue(file);
        }
    }
}
