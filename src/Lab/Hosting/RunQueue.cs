namespace IndexSim.Lab.Hosting;

/// <summary>Too many simulations are waiting. The message is for the person at the page.</summary>
internal sealed class QueueFullException()
    : Exception("Too many simulations are waiting. Close some of the laboratory's tabs, and try again.");

/// <summary>Runs the simulations of all open pages, one on each core, and lets only so many wait.</summary>
internal sealed class RunQueue : IDisposable
{
    /// <summary>A page has a few at most, so this is assumed to be ample for one person's tabs.</summary>
    public const int MostWaiting = 32;

    private readonly SemaphoreSlim _cores = new(Environment.ProcessorCount);
    private int _admitted;

    /// <exception cref="QueueFullException">There is no room.</exception>
    public async Task<T> Run<T>(Func<T> work, CancellationToken cancellation)
    {
        try
        {
            if (Interlocked.Increment(ref _admitted) > Environment.ProcessorCount + MostWaiting)
            {
                throw new QueueFullException();
            }

            await _cores.WaitAsync(cancellation);
            try
            {
                return await Task.Factory.StartNew(
                    work,
                    cancellation,
                    TaskCreationOptions.LongRunning,
                    TaskScheduler.Default
                );
            }
            finally
            {
                _cores.Release();
            }
        }
        finally
        {
            Interlocked.Decrement(ref _admitted);
        }
    }

    public void Dispose() => _cores.Dispose();
}
