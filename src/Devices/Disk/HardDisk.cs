using IndexSim.Core;

namespace IndexSim.Devices.Disk;

/// <summary>
/// One arm over a spinning platter. Among the queued requests it serves the one with the least seek and rotation,
/// unless the oldest has waited too long. It has no cache: a write completes on the platter.
/// </summary>
internal sealed class HardDisk : Device
{
    // Assumed. Without a limit, requests near the edges would starve.
    private static readonly Duration AgeLimit = Duration.FromSeconds(0.5);

    private readonly DiskSettings _settings;
    private readonly DeviceContext _context;
    private readonly Resource _busy = new("disk");
    private readonly Arm _arm;
    private readonly Duration _rotation;
    private readonly Duration _fullSweep;
    private readonly List<Pending> _reorderable = [];
    private readonly Queue<Pending> _waiting = new();
    private IoRequest _last;
    private double _track;
    private bool _isServing;
    private bool _hasUnflushedWrite;

    public HardDisk(DiskSettings settings, Duration averageSeek, DeviceContext context)
        : base(context.ScaledCapacity)
    {
        _settings = settings;
        _context = context;
        _arm = new Arm(context.Clock, this);
        _rotation = Duration.FromSeconds(60 / settings.Rpm);

        // Seek time grows with the square root of distance, whose mean between random tracks is 8/15.
        _fullSweep = (averageSeek - settings.TrackSeek) * (15.0 / 8);
    }

    public override IReadOnlyList<Resource> Resources => [_busy];

    private Duration Now => _context.Clock.Now;

    public override void Submit(in IoRequest request)
    {
        // An array sends a flush to all of its members, and most of them have nothing to make durable.
        if (request.Kind == IoKind.Flush && !_hasUnflushedWrite)
        {
            _context.Clock.Schedule(Now, request.Waiter);
            return;
        }

        _hasUnflushedWrite = request.Kind == IoKind.Write || (_hasUnflushedWrite && request.Kind == IoKind.Read);

        // A simulated sector stands for many real ones, each at its own angle.
        long realSector = _context.Random.NextBelow(_context.Scale.Factor);
        double angle = Hash.Share(Hash.Mix(request.Address, realSector));
        double track = (double)request.Address / Capacity;
        _waiting.Enqueue(new Pending(request, Now, track, angle));
        if (!_isServing)
        {
            ServeNext();
        }
    }

    private void ServeNext()
    {
        while (_reorderable.Count < _settings.QueueDepth && _waiting.TryDequeue(out Pending admitted))
        {
            _reorderable.Add(admitted with { Since = Now });
        }

        _isServing = _reorderable.Count > 0;
        if (!_isServing)
        {
            return;
        }

        (int best, Duration time) = ChooseNext();
        Pending next = _reorderable[best];
        _reorderable.RemoveAt(best);
        if (next.Request.Kind != IoKind.Flush)
        {
            time += Transfer(next);
            _last = next.Request;
            _track = next.Track;
        }

        _busy.Busy += time;
        _context.Clock.Schedule(Now + time, next.Request.Waiter);
        _context.Clock.Schedule(Now + time, _arm);
    }

    private (int Index, Duration Positioning) ChooseNext()
    {
        int best = 0;
        Duration least = Positioning(_reorderable[0]);
        if (Now - _reorderable[0].Since >= AgeLimit)
        {
            return (best, least);
        }

        for (int i = 1; i < _reorderable.Count; i++)
        {
            Duration time = Positioning(_reorderable[i]);
            if (time < least)
            {
                best = i;
                least = time;
            }
        }

        return (best, least);
    }

    // The rate falls evenly from the outer edge to the inner.
    private Duration Transfer(in Pending pending)
    {
        double outerRate = _settings.SequentialRead;
        if (pending.Request.Kind == IoKind.Write && _settings.SequentialWrite is { } writeRate)
        {
            outerRate = writeRate;
        }

        double shareOfOuterRate = 1 - (pending.Track * (1 - _settings.InnerRate));
        return Duration.FromSeconds(pending.Request.Length / (outerRate * shareOfOuterRate));
    }

    private Duration Positioning(in Pending pending)
    {
        IoRequest request = pending.Request;
        if (request.Kind == IoKind.Flush)
        {
            return _rotation;
        }

        bool isAdjacent = request.Address == _last.Address + _last.Length;
        bool continuesStream = request.Continues && request.Waiter == _last.Waiter;
        if (request.Kind == _last.Kind && (isAdjacent || continuesStream))
        {
            return Duration.Zero;
        }

        double distance = Math.Abs(pending.Track - _track);
        Duration seek = _settings.TrackSeek + (_fullSweep * Math.Sqrt(distance));
        double angleAfterSeek = (Now + seek) % _rotation / _rotation;
        double turn = pending.Angle - angleAfterSeek;
        if (turn < 0)
        {
            turn += 1;
        }

        return seek + (_rotation * turn);
    }

    /// <summary>A queued request. Its track and angle are shares of the stroke and of a turn.</summary>
    private readonly record struct Pending(IoRequest Request, Duration Since, double Track, double Angle);

    private sealed class Arm(Clock clock, HardDisk disk) : Actor(clock)
    {
        public override void Wake() => disk.ServeNext();
    }
}
