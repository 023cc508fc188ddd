using IndexSim.Core;

namespace IndexSim.Devices;

/// <summary>
/// A flash drive: a controller, a link, dies behind a write buffer, and a page map with real garbage collection. Every
/// queue is first come, first served, so a request's completion is worked out when it is submitted and costs one event.
/// </summary>
internal sealed class FlashDrive : Device
{
    private readonly FlashSettings _settings;
    private readonly DeviceContext _context;
    private readonly FlashTiming _timing;
    private readonly Dies _dies;
    private readonly ServerPool _controller = new("controller");
    private readonly ServerPool _flushes = new("flushes");
    private readonly ServerPool _readLink;
    private readonly ServerPool _writeLink;
    private readonly ServerPool? _commandSlots;
    private readonly FlashMap? _map;
    private readonly UnitBuffer? _units;
    private double _copiesCharged;

    public FlashDrive(FlashSettings settings, FlashTiming timing, DeviceContext context)
        : base(context.ScaledCapacity)
    {
        _settings = settings;
        _timing = timing;
        _context = context;
        _map = settings.Media == FlashMedia.Nand ? FlashGeometry.Of(settings, context.Capacity).Map(context) : null;
        _units =
            _map is not null && settings.IndirectionUnit > Size.Page
                ? new UnitBuffer(_map, settings.IndirectionUnit / Size.Page)
                : null;
        _dies = new Dies(timing, context.Scale.Shrink(settings.SlcCache));
        _readLink = new ServerPool("link");
        _writeLink = settings.IsDuplex ? new ServerPool("writeLink") : _readLink;
        _commandSlots = settings.IsDuplex ? null : new ServerPool("slots", settings.QueueDepth);
        Resources = [.. new Resource[] { _dies, _controller, _readLink, _writeLink, _flushes }.Distinct()];
    }

    public override IReadOnlyList<Resource> Resources { get; }

    public override long? BytesProgrammed =>
        _map is null ? BytesStored : (_map.HostPages + _map.CopiedPages) * Size.Page;

    // Below a quarter full, GC copies 2% at most, so there is nothing to age. Otherwise: fill what is free, then
    // rewrite it all.
    public override long BytesToAge =>
        _map is null || _map.LivePages * 4 < _map.Pages ? 0 : ((2 * _map.Pages) - _map.LivePages) * Size.Page;

    public override void Store(long address, long length)
    {
        base.Store(address, length);
        int first = (int)(address / Size.Page);
        int count = Pages(address, length);
        _units?.Add(first, count);
        _map?.Write(first, count);
    }

    public override void Trim(long address, long length)
    {
        if (_settings.Trim)
        {
            _map?.Trim((int)(address / Size.Page), (int)(length / Size.Page));
        }
    }

    public override void StartClock() =>
        _copiesCharged = _map is null ? 0 : Math.Max(_copiesCharged, _map.CopiedPages - _map.BlockPages);

    public override void Submit(in IoRequest request)
    {
        Duration now = _context.Clock.Now;
        Duration start = _commandSlots?.StartFor(now) ?? now;
        Duration done = Duration.Max(
            start,
            request.Kind switch
            {
                IoKind.Read => Read(start, request),
                IoKind.Write => Write(start, request),
                _ => Flush(start),
            }
        );
        _commandSlots?.Serve(now, done - start);
        _context.Clock.Schedule(done, request.Waiter);
    }

    private static int Pages(long address, long length) =>
        length == 0 ? 0 : (int)(((address + length - 1) / Size.Page) - (address / Size.Page) + 1);

    // The link is booked before the dies. The sum of the waits is the same either way round, and this way both queues
    // see requests in the order in which they were submitted.
    private Duration Read(Duration time, in IoRequest request)
    {
        time = _readLink.Serve(_controller.Serve(time, _timing.ReadCommand), _timing.ReadTransfer(request.Length));

        // A simulated page stands for many real ones, so a hot one must not always queue on the same die.
        ulong place =
            _context.Scale == Scale.Full
                ? Hash.Mix((ulong)request.Address / Size.Page)
                : Hash.Mix(request.Address / Size.Page, _context.Random.NextBelow(_context.Scale.Factor));
        int units = request.Length <= _timing.ReadUnit ? 1 : (int)Size.Units(request.Length, _timing.ReadUnit);
        return _dies.Read(time, (int)Hash.Below(place, _timing.Dies), units) + _timing.ReadDelay;
    }

    private Duration Write(Duration time, in IoRequest request)
    {
        time = _writeLink.Serve(_controller.Serve(time, _timing.WriteCommand), _timing.WriteTransfer(request.Length));

        // The map collects a whole block at once. A drive spreads those copies among the host writes that fill the
        // next.
        int pages = Pages(request.Address, request.Length);
        double copies = _map is null
            ? 0
            : (_map.CopiedPages - _copiesCharged)
                * Math.Min(1, (double)pages / Math.Max(_map.BlockPages, 16 * Size.StreamRequest / Size.Page));
        _copiesCharged += copies;
        return _dies.Write(time, (long)pages * Size.Page, copies * Size.Page) + _timing.WriteDelay;
    }

    // Without protection the buffer has to reach the NAND, and flushes take turns. SATA's cannot be queued, so it holds
    // up the rest.
    private Duration Flush(Duration time)
    {
        if (_settings.PowerLossProtection)
        {
            return time + _timing.Flush;
        }

        Duration done = _flushes.Serve(
            _settings.IsDuplex ? time : _controller.Serve(time, _timing.Flush) - _timing.Flush,
            _timing.Flush
        );
        return Duration.Max(done, _dies.BufferEmptyAt);
    }
}
