using IndexSim.Core;

namespace IndexSim.Devices.Flash;

/// <summary>
/// A flash drive: a controller, a link, dies behind a write buffer, and a page map with real garbage collection. Every
/// queue is first come, first served, so a request's completion is worked out when it is submitted and costs one event.
/// </summary>
internal sealed class FlashDrive : Device
{
    // GC copies are spread over this many host pages at least, however small a miniature's block is. Assumed.
    private const int ShortestCopySpread = 16 * Size.StreamRequest / Size.Page;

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
        if (settings.Media == FlashMedia.Nand)
        {
            _map = FlashGeometry.Of(settings, context.Capacity).Map(context);
            if (settings.IndirectionUnit > Size.Page)
            {
                _units = new UnitBuffer(_map, settings.IndirectionUnit / Size.Page);
            }
        }

        _dies = new Dies(timing, context.Scale.Shrink(settings.SlcCache));
        _readLink = new ServerPool("link");
        _writeLink = settings.IsDuplex ? new ServerPool("writeLink") : _readLink;
        _commandSlots = settings.IsDuplex ? null : new ServerPool("slots", settings.QueueDepth);
        Resources = [.. new Resource[] { _dies, _controller, _readLink, _writeLink, _flushes }.Distinct()];
    }

    public override IReadOnlyList<Resource> Resources { get; }

    public override long? BytesProgrammed =>
        _map is null ? BytesStored : (_map.HostPages + _map.CopiedPages) * Size.Page;

    public override long BytesToAge
    {
        get
        {
            // Below a quarter full, GC copies 2% at most, so there is nothing to age.
            if (_map is null || _map.LivePages * 4 < _map.Pages)
            {
                return 0;
            }

            // What is free has to be filled, and then all of it rewritten.
            return ((2 * _map.Pages) - _map.LivePages) * Size.Page;
        }
    }

    public override long BytesBeforeGc => (_map?.PagesBeforeGc ?? 0) * Size.Page;

    public override bool JoinsStores => _units is null;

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

    public override void StartClock()
    {
        if (_map is not null)
        {
            _copiesCharged = Math.Max(_copiesCharged, _map.CopiedPages - _map.BlockPages);
        }
    }

    public override void Submit(in IoRequest request)
    {
        Duration now = _context.Clock.Now;
        Duration start = _commandSlots?.StartFor(now) ?? now;
        Duration served = request.Kind switch
        {
            IoKind.Read => Read(start, request),
            IoKind.Write => Write(start, request),
            _ => Flush(start),
        };
        Duration done = Duration.Max(start, served);
        _commandSlots?.Serve(now, done - start);
        _context.Clock.Schedule(done, request.Waiter);
    }

    private static int Pages(long address, long length)
    {
        if (length == 0)
        {
            return 0;
        }

        long first = address / Size.Page;
        long last = (address + length - 1) / Size.Page;
        return (int)(last - first + 1);
    }

    // The link is booked before the dies. The sum of the waits is the same either way round, and this way both queues
    // see requests in the order in which they were submitted.
    private Duration Read(Duration time, in IoRequest request)
    {
        time = _controller.Serve(time, _timing.ReadCommand);
        time = _readLink.Serve(time, _timing.ReadTransfer(request.Length));
        int units = request.Length <= _timing.ReadUnit ? 1 : (int)Size.Units(request.Length, _timing.ReadUnit);
        return _dies.Read(time, ChooseDie(request.Address), units) + _timing.ReadDelay;
    }

    // A simulated page stands for many real ones, so a hot one must not always queue on the same die.
    private int ChooseDie(long address)
    {
        ulong hash =
            _context.Scale == Scale.Full
                ? Hash.Mix((ulong)address / Size.Page)
                : Hash.Mix(address / Size.Page, _context.Random.NextBelow(_context.Scale.Factor));
        return (int)Hash.Below(hash, _timing.Dies);
    }

    private Duration Write(Duration time, in IoRequest request)
    {
        time = _controller.Serve(time, _timing.WriteCommand);
        time = _writeLink.Serve(time, _timing.WriteTransfer(request.Length));
        int pages = Pages(request.Address, request.Length);
        double copies = ChargeCopies(pages);
        return _dies.Write(time, (long)pages * Size.Page, copies * Size.Page) + _timing.WriteDelay;
    }

    // The map collects a whole block at once. A drive spreads those copies among the host writes that fill the next.
    private double ChargeCopies(int hostPages)
    {
        if (_map is null)
        {
            return 0;
        }

        double uncharged = _map.CopiedPages - _copiesCharged;
        double share = Math.Min(1, (double)hostPages / Math.Max(_map.BlockPages, ShortestCopySpread));
        double copies = uncharged * share;
        _copiesCharged += copies;
        return copies;
    }

    // Without protection the buffer has to reach the NAND, and flushes take turns. SATA's cannot be queued, so it holds
    // up the rest.
    private Duration Flush(Duration time)
    {
        if (_settings.PowerLossProtection)
        {
            return time + _timing.Flush;
        }

        Duration start = time;
        if (!_settings.IsDuplex)
        {
            start = _controller.Serve(time, _timing.Flush) - _timing.Flush;
        }

        Duration done = _flushes.Serve(start, _timing.Flush);
        return Duration.Max(done, _dies.BufferEmptyAt);
    }
}
