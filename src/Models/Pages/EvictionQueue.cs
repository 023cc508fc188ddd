using IndexSim.Core;

namespace IndexSim.Models.Pages;

/// <summary>
/// The dirty pages that eviction has come to, until the cleaner has written them. They are handed over in bursts, as
/// large as the real cleaner's at any scale, since a read that arrives during a burst waits behind it.
/// </summary>
internal sealed class EvictionQueue(StoreContext context, PageSettings settings)
{
    // Assumed, for a cleaner that makes no passes: pages wait until this many can be written together.
    private const int UsualBurst = 32;

    // Assumed: with two whole batches waiting, the cleaner has fallen behind.
    private const int MostBehind = 2 * PageCleaner.LargestBatch;

    // The share of dirty pages is a mean over about this many evictions.
    private const double Memory = 1024;

    private readonly Queue<PageWrite> _writes = new();
    private readonly Watermark _written = context.Background.NewWatermark();
    private double _dirtyShare;
    private long _added;
    private long _released;

    /// <summary>Whether a burst is under way.</summary>
    public bool IsDue => Taken < _released;

    /// <summary>Whether a client that needs a frame has to write the page itself.</summary>
    public bool IsFull => !ClientsWait && _writes.Count >= Math.Max(MostBehind, Burst());

    private long Taken => _added - _writes.Count;

    private bool MakesPasses => settings.EvictionBatch > 1 && context.Steps.IsTimed;

    private bool ClientsWait => !settings.ClientsWritePages && context.Steps.IsTimed;

    public void NoteEviction() => _dirtyShare -= _dirtyShare / Memory;

    public void Add(PageWrite write)
    {
        _dirtyShare += 1 / Memory;
        _writes.Enqueue(write);
        _added++;
        if (_added - _released >= Burst())
        {
            _released = _added;
            context.Background.Wake();
        }

        // They run out of frames once the cleaner is a whole pass behind.
        if (ClientsWait && context.Steps.Tally != context.Background.Tally)
        {
            context.Steps.Wait(new Token(_written, _added - settings.EvictionBatch - MostBehind));
        }
    }

    /// <summary>Pages that have yet to make up a burst are not handed over.</summary>
    public bool TryTake(out PageWrite write)
    {
        write = default;
        return IsDue && _writes.TryDequeue(out write);
    }

    /// <summary>What has been taken is on the device once the steps so far have been played.</summary>
    public void EndBatch() => context.Steps.Raise(_written, Taken);

    // A pass writes every dirty page that it meets until it has found enough clean ones to evict.
    private double Burst()
    {
        // Someone who watches step by step should see what each call writes.
        if (context.Steps.Watcher is not null)
        {
            return 1;
        }

        if (!MakesPasses)
        {
            return UsualBurst;
        }

        double cleanWanted = TailCleaner.BatchPerMeanFree * settings.ReservedFrames;
        double dirtyMet = _dirtyShare < 1 ? cleanWanted * _dirtyShare / (1 - _dirtyShare) : double.PositiveInfinity;
        return Math.Min(dirtyMet, settings.EvictionBatch);
    }
}
