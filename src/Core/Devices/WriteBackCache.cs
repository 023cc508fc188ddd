namespace IndexSim.Core.Devices;

/// <summary>
/// A RAID controller's cache with a battery. A write is durable once it is in the cache, so a flush has nothing to do.
/// The controller joins each write to an adjacent one that it still holds, and sends the oldest on to the drives.
/// Writers wait for the drives only when the cache is full.
/// </summary>
internal sealed class WriteBackCache : Device
{
    // Assumed: the controller keeps this many writes queued at each drive, so that the drive can reorder them.
    private const int DepthPerDrive = 8;

    // Assumed: it keeps this many of the newest writes back, in case the next one follows on.
    private const int KeptBack = 32;

    // Assumed: a command to the controller, and its transfer over PCIe.
    private const double BytesPerSecond = 2e9;
    private static readonly Duration Command = Duration.FromMicroseconds(50);

    private readonly Device _drives;
    private readonly Clock _clock;
    private readonly long _room;
    private readonly int _depth;
    private readonly Queue<IoRequest> _blocked = new();
    private readonly Queue<Extent> _held = new();
    private readonly Dictionary<long, Extent> _byLastPage = [];
    private long _dirtyBytes;
    private int _inFlight;

    public WriteBackCache(Device drives, ArraySettings array, DeviceContext context)
        : base(drives.Capacity)
    {
        // Requests keep their real size in a miniature, so the cache has to hold a few of them.
        const int FewestRequests = 4;
        _drives = drives;
        _clock = context.Clock;
        _room = Math.Max(context.Scale.Shrink(array.ControllerCache), FewestRequests * Size.StreamRequest);
        _depth = DepthPerDrive * array.DataMembers;
    }

    public override IReadOnlyList<Resource> Resources => _drives.Resources;

    public override long BytesOnMembers => _drives.BytesOnMembers;

    public override long? BytesProgrammed => _drives.BytesProgrammed;

    public override long BytesToAge => _drives.BytesToAge;

    public override void Store(long address, long length) => StorePart(address, length, length);

    public override void StorePart(long address, long length, long whole)
    {
        base.Store(address, length);
        _drives.StorePart(address, length, whole);
    }

    public override void Trim(long address, long length) => _drives.Trim(address, length);

    public override void StartClock() => _drives.StartClock();

    public override void Submit(in IoRequest request)
    {
        switch (request.Kind)
        {
            case IoKind.Read:
                _drives.Submit(request);
                break;
            case IoKind.Flush:
                _clock.Schedule(_clock.Now, request.Waiter);
                break;
            default:
                _blocked.Enqueue(request);
                Advance();
                break;
        }
    }

    private void Advance()
    {
        while (_dirtyBytes < _room && _blocked.TryDequeue(out IoRequest write))
        {
            Hold(write);
            _clock.Schedule(_clock.Now + Command + Duration.FromSeconds(write.Length / BytesPerSecond), write.Waiter);
        }

        while (_inFlight < _depth && _held.Count > (_dirtyBytes > _room / 2 ? 0 : KeptBack))
        {
            Extent oldest = _held.Dequeue();
            Unlist(oldest);
            _inFlight++;
            _drives.Submit(new IoRequest(IoKind.Write, oldest.Address, oldest.Length, oldest, oldest.IsStream));
        }
    }

    // A log's next write starts in its last page, or in the one after it.
    private void Hold(in IoRequest write)
    {
        long page = write.Address / Size.Page;
        long end = write.Address + write.Length;
        Extent? before = _byLastPage.GetValueOrDefault(page) ?? _byLastPage.GetValueOrDefault(page - 1);
        bool joins = before is not null && write.Address <= before.End && end - before.Address <= Size.StreamRequest;
        Extent extent = joins ? before! : new Extent(this, write.Address, write.Continues);
        if (!joins)
        {
            _held.Enqueue(extent);
        }

        Unlist(extent);
        int added = (int)Math.Max(0, end - extent.End);
        extent.Length += added;
        _dirtyBytes += added;
        _byLastPage[extent.LastPage] = extent;
    }

    private void Unlist(Extent extent)
    {
        if (_byLastPage.GetValueOrDefault(extent.LastPage) == extent)
        {
            _byLastPage.Remove(extent.LastPage);
        }
    }

    private void Written(Extent extent)
    {
        _inFlight--;
        _dirtyBytes -= extent.Length;
        Advance();
    }

    /// <summary>Adjacent dirty bytes, which go to the drives as one request.</summary>
    private sealed class Extent(WriteBackCache cache, long address, bool isStream) : Actor(cache._clock)
    {
        public long Address => address;

        public bool IsStream => isStream;

        public int Length { get; set; }

        public long End => address + Length;

        public long LastPage => (End - 1) / Size.Page;

        public override void Wake() => cache.Written(this);
    }
}
