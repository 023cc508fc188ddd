using IndexSim.Core;

namespace IndexSim.Host.Running;

/// <summary>
/// Times one thread's sequential reads or writes in a miniature. Its files are far smaller than a real request, and a
/// device is far slower on small requests, so the slices are added up and only whole requests are sent. Waiting for
/// each in one piece would make one shrunken job in many very late, so its time is spread over the slices that follow.
/// </summary>
internal sealed class StreamPacer(Clock clock, Player thread) : Actor(clock)
{
    private int _bytes;
    private Duration _owed;
    private Duration? _sentAt;
    private Duration? _blockedAt;

    /// <summary>
    /// Adds a slice and its share of the waiting. Returns false if the thread must first wait for the request in
    /// flight.
    /// </summary>
    public bool TryAdd(in Step slice, ref Duration pause)
    {
        int requestSize = slice.RequestPages * Size.Page;
        if (_bytes + slice.Length >= requestSize)
        {
            if (_sentAt is not null)
            {
                _blockedAt = Clock.Now;
                return false;
            }

            _bytes -= requestSize;
            _sentAt = Clock.Now;
            var request = new IoRequest(slice.Io, slice.Position, requestSize, this, Continues: slice.RequestPages > 1);
            ((Device)slice.Target!).Submit(request);
        }

        _bytes += slice.Length;
        Duration share = _owed * Math.Min(1, (double)slice.Length / requestSize);
        _owed -= share;
        pause += share;
        return true;
    }

    public override void Wake()
    {
        // Time spent blocked on this request has been paid already.
        _owed += (_blockedAt ?? Clock.Now) - _sentAt!.Value;
        _sentAt = null;
        if (_blockedAt is not null)
        {
            _blockedAt = null;
            thread.Wake();
        }
    }
}
