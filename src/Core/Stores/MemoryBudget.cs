namespace IndexSim.Core;

/// <summary>Memory that a store holds outside its cache.</summary>
public enum MemoryUse
{
    Memtables,
    Indexes,
    Filters,
}

/// <summary>
/// Divides the host's memory. Memtables, indexes and filters come first, then the engine's cache; the operating system
/// caches files in what is left. All sizes are the miniature's.
/// </summary>
/// <param name="total">All the host's memory, or null if only the cache is limited.</param>
/// <param name="cache">The size wanted for the engine's cache.</param>
/// <param name="scale">For stating sizes in messages.</param>
public sealed class MemoryBudget(long? total, long cache, Scale scale)
{
    private readonly long[] _held = new long[Enum.GetValues<MemoryUse>().Length];
    private long _pinned;

    public long Cache => total is { } all ? Math.Min(cache, all - _pinned) : cache;

    public long OsCache => total is { } all ? all - _pinned - Cache : 0;

    public long this[MemoryUse use] => _held[(int)use];

    public void Add(MemoryUse use, long bytes)
    {
        _held[(int)use] += bytes;
        _pinned += bytes;
        if (_pinned > total)
        {
            throw new CaseStoppedException(
                Status.OutOfMemory,
                $"Memtables ({Held(MemoryUse.Memtables)}), "
                    + $"indexes ({Held(MemoryUse.Indexes)}) and filters ({Held(MemoryUse.Filters)}) "
                    + $"outgrew the host's {Size.Text(scale.Grow(total.Value))}. Raise host.memory."
            );
        }
    }

    private string Held(MemoryUse use) => Size.Text(scale.Grow(this[use]));
}
