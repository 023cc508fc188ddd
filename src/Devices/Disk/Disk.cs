using IndexSim.Core;

namespace IndexSim.Devices;

/// <summary>
/// One arm over a spinning platter. Among the queued requests it serves the one with the least seek and rotation,
/// unless the oldest has waited too long. It has no cache: a write completes on the platter.
/// </summary>
internal sealed class Disk : Device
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

    public Disk(DiskSettings settings, Duration averageSeek, DeviceContext context)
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
        // A simulated sector stands for many real ones, each at its own angle.
        double angle = Hash.Share(Hash.Mix(request.Address, _context.Random.NextBelow(_context.Scale.Factor)));
        _waiting.Enqueue(new Pending(request, Now, (double)request.Address / Capacity, angle));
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

        int best = 0;
        Duration time = Positioning(_reorderable[0]);
        for (int i = 1; i < _reorderable.Count && Now - _reorderable[0].Since < AgeLimit; i++)
        {
            Duration other = Positioning(_reorderable[i]);
            (best, time) = other < time ? (i, other) : (best, time);
        }

        Pending next = _reorderable[best];
        _reorderable.RemoveAt(best);
        if (next.Request.Kind != IoKind.Flush)
        {
            double outerRate = (next.Request.Kind == IoKind.Write ? _settings.SequentialWrite : null)
                ?? _settings.SequentialRead;
            time += Duration.FromSeconds(
                next.Request.Length / (outerRate * (1 - (next.Track * (1 - _settings.InnerRate))))
            );
            _last = next.Request;
            _track = next.Track;
        }

        _busy.Busy += time;
        _context.Clock.Schedule(Now + time, next.Request.Waiter);
        _context.Clock.Schedule(Now + time, _arm);
    }

    private Duration Positioning(in Pending pending)
    {
        IoRequest request = pending.Request;
        if (request.Kind == IoKind.Flush)
        {
            return _rotation;
        }

        if (
            request.Kind == _last.Kind
            && (
                request.Address == _last.Address + _last.Length || (request.Continues && request.Waiter == _last.Waiter)
            )
        )
        {
            return Duration.Zero;
        }

        Duration seek = _settings.TrackSeek + (_fullSweep * Math.Sqrt(Math.Abs(pending.Track - _track)));
        double turn = pending.Angle - ((Now + seek) % _rotation / _rotation);
        return seek + (_rotation * (turn < 0 ? turn + 1 : turn));
    }

    /// <summary>A queued request. Its track and angle are shares of the stroke and of a turn.</summary>
    private readonly record struct Pending(IoRequest Request, Duration Since, double Track, double Angle);

    private sealed class Arm(Clock clock, Disk disk) : Actor(clock)
    {
        public override void Wake() => disk.ServeNext();
    }
}
