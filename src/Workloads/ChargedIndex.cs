using IndexSim.Core;

namespace IndexSim.Workloads;

/// <summary>
/// An index as a workload calls it. The index notes its own comparisons and IO, and this adds what the engine's code
/// around them costs for each call and each row.
/// </summary>
internal sealed class ChargedIndex(IStore store, IndexSpec spec, Steps steps)
{
    private readonly CpuCosts _cpu = steps.Cpu;
    private readonly double _rowCost = steps.Cpu.Row.Nanoseconds;
    private readonly double _byteCost = (double)steps.Cpu.RowKibibyte.Nanoseconds / Size.KiB;

    public IIndex Index { get; } = store.Open(spec);

    // A secondary index's entries are only ever added and removed.
    private Duration Change => spec.IsSecondary ? _cpu.Entry : _cpu.Entry + _cpu.Update;

    public bool Get(long key, out Entry entry)
    {
        bool found = Index.Get(key, out entry);
        steps.Compute(_cpu.Lookup.Nanoseconds + (entry.Length * _byteCost));
        return found;
    }

    public void Put(long key, Entry entry)
    {
        Index.Put(key, entry);
        steps.Compute(Change.Nanoseconds);
    }

    public void Insert(long key, Entry entry)
    {
        Index.Insert(key, entry);
        steps.Compute(_cpu.Entry.Nanoseconds);
    }

    public void Delete(long key)
    {
        Index.Delete(key);
        steps.Compute(Change.Nanoseconds);
    }

    /// <summary>A seek for the entries of one value, which takes no more planning than a get.</summary>
    public void SeekValue(long key)
    {
        steps.Compute(_cpu.Lookup.Nanoseconds);
        Index.Seek(key);
    }

    public void Seek(long key)
    {
        steps.Compute(_cpu.Range.Nanoseconds);
        Index.Seek(key);
    }

    public void SeekInPrefix(long key, long first, long last)
    {
        steps.Compute(_cpu.Range.Nanoseconds);
        Index.SeekInPrefix(key, first, last);
    }

    public bool Next(out long key, out Entry entry)
    {
        bool found = Index.Next(out key, out entry);
        steps.Compute(_rowCost + (entry.Length * _byteCost));
        return found;
    }
}
