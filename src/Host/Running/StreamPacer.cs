using IndexSim.Core;

namespace IndexSim.Host.Running;

/// <summary>
/// Times one thread's sequential reads and writes in a miniature. Its files are far smaller than a real request, and a
/// device is far slower on small requests, so the slices are added up and only whole requests are sent, one at a time
/// as the real thread sends them. Waiting for each in one piece would make one shrunken job in many very late, so every
/// slice waits for its share of the time that the requests take.
/// </summary>
internal sealed class StreamPacer : Actor
{
    // Assumed: with more rounds of requests than this unsent, the shares have been far too short, and the thread waits.
    private const int MostUnsent = 32;

    // A request's expected time is a mean over about this many, and a wrong share is made up over as many. With fewer,
    // the luck of single requests would speed up or slow down whole cycles of shrunken jobs.
    private const int Memory = 32;

    private readonly Player _thread;

    // A pair for reads and writes of each sort: those that follow on, those in rounds, and single pages.
    private readonly Stream[] _streams;
    private readonly Queue<(Device Device, IoRequest Request, Duration Cpu)> _unsent = new();
    private int _largestRound;
    private Duration _cpu;
    private Duration _answeredAt;
    private Duration? _sentAt;
    private Duration? _blockedAt;

    // What the requests have taken, less what the thread has waited for them. It is negative if it has waited more.
    private Duration _owed;

    public StreamPacer(Clock clock, Player thread)
        : base(clock)
    {
        _thread = thread;
        _streams = [.. Enumerable.Range(0, 6).Select(_ => new Stream(this))];
    }

    /// <summary>
    /// Adds a slice and its share of the waiting. Returns false if the thread must first wait for the request in
    /// flight.
    /// </summary>
    public bool TryAdd(in Step slice, ref Duration pause)
    {
        int together = slice.RequestsTogether;
        int sort = slice.RequestPages == 1 ? 2 : Math.Min(1, together - 1);
        Stream stream = _streams[(2 * sort) + (int)slice.Io];
        _largestRound = Math.Max(_largestRound, together);

        // Until a stream has had an answer, there is nothing to take a share of.
        if (_unsent.Count >= MostUnsent * _largestRound || stream is { Sent: > 0, Answers: 0 })
        {
            _blockedAt = Clock.Now;
            return false;
        }

        int requestSize = slice.RequestPages * Size.Page;
        double share = (double)slice.Length / requestSize;
        Duration prepaid = stream.Expected * share;
        Duration correction = Duration.Max(_owed * Math.Min(1, share / Memory), Duration.Zero - prepaid);
        pause += prepaid + correction;
        _owed -= correction;
        stream.Prepaid += prepaid;
        _cpu += slice.Cpu;
        stream.Share += share;
        bool isDue = stream.Share >= together || stream.Answers == 0;
        for (; isDue && stream.Share >= 1; stream.Share--)
        {
            stream.Sent++;
            var request = new IoRequest(slice.Io, slice.Position, requestSize, stream, Continues: sort == 0);
            _unsent.Enqueue(((Device)slice.Target!, request, _cpu));
            _cpu = Duration.Zero;
            _owed -= stream.Prepaid;
            stream.Prepaid = Duration.Zero;
        }

        SendNext();
        return true;
    }

    public override void Wake()
    {
        (Device device, IoRequest request, _) = _unsent.Dequeue();
        device.Submit(request);
    }

    // The real thread computes between two requests, and a disk turns to another thread's meanwhile.
    private void SendNext()
    {
        if (_sentAt is null && _unsent.Count > 0)
        {
            _sentAt = Duration.Max(Clock.Now, _answeredAt + _unsent.Peek().Cpu);
            Clock.Schedule(_sentAt.Value, this);
        }
    }

    private void Answer(Stream stream)
    {
        Duration taken = Clock.Now - _sentAt!.Value;
        stream.Answers++;
        stream.Expected += (taken - stream.Expected) / Math.Min(stream.Answers, Memory);
        _owed += taken;
        _sentAt = null;
        _answeredAt = Clock.Now;
        SendNext();
        if (_blockedAt is { } since)
        {
            _owed -= Clock.Now - since;
            _blockedAt = null;
            _thread.Wake();
        }
    }

    /// <summary>A device takes the requests of one waiter to follow on from one another.</summary>
    private sealed class Stream(StreamPacer pacer) : Actor(pacer.Clock)
    {
        /// <summary>How much of its next request has been added up, and what the thread has waited for that.</summary>
        public double Share { get; set; }

        public Duration Prepaid { get; set; }

        public Duration Expected { get; set; }

        public long Sent { get; set; }

        public long Answers { get; set; }

        public override void Wake() => pacer.Answer(this);
    }
}
