using IndexSim.Core;

namespace IndexSim.Models.Lsm.Jobs;

/// <summary>
/// Holds the writes of flushes and compactions to a rate, as RocksDB's rate limiter does. A flush never queues behind
/// a compaction, so compactions get what the flushes leave.
/// </summary>
internal sealed class RateLimiter(Store store, double bytesPerSecond)
{
    // RocksDB's refill_period_us. The bytes of one period are all that an idle spell saves up.
    private readonly Duration _period = store.Miniature.Timer(Duration.FromMilliseconds(100));
    private Duration _flushesPaidUntil;
    private Duration _allPaidUntil;

    /// <summary>Makes the running thread wait until the rate has paid for the bytes that it has written.</summary>
    public void Pay(long bytes, bool isFlush)
    {
        Duration now = store.Context.Background.Now;
        Duration price = Duration.FromSeconds(bytes / bytesPerSecond);
        _allPaidUntil = Duration.Max(_allPaidUntil, now - _period) + price;
        if (isFlush)
        {
            _flushesPaidUntil = Duration.Max(_flushesPaidUntil, now - _period) + price;
        }

        store.Context.Steps.PauseUntil(isFlush ? _flushesPaidUntil : _allPaidUntil);
    }
}
