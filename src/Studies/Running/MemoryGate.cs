namespace IndexSim.Studies.Running;

/// <summary>
/// Holds a case back while those already running may need the memory that it does. One that is alone always starts.
/// </summary>
internal sealed class MemoryGate(double budget)
{
    // A wait cannot see the token, so it ends this often to look, which is too short for a person to notice.
    private static readonly TimeSpan CancellationCheck = TimeSpan.FromMilliseconds(200);

    private readonly object _lock = new();
    private double _taken;
    private int _running;

    /// <summary>A quarter of what the runtime may take is left for garbage.</summary>
    public static MemoryGate Machine { get; } = new(0.75 * GC.GetGCMemoryInfo().TotalAvailableMemoryBytes);

    public T Run<T>(double bytes, Func<T> work, CancellationToken cancellation)
    {
        lock (_lock)
        {
            while (_running > 0 && _taken + bytes > budget)
            {
                cancellation.ThrowIfCancellationRequested();
                Monitor.Wait(_lock, CancellationCheck);
            }

            _taken += bytes;
            _running++;
        }

        try
        {
            return work();
        }
        finally
        {
            lock (_lock)
            {
                _taken -= bytes;
                _running--;
                Monitor.PulseAll(_lock);
            }
        }
    }
}
