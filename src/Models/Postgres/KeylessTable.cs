using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Models.Postgres.Heaps;

namespace IndexSim.Models.Postgres;

/// <summary>A heap with no index, such as pgbench's history. Rows can only be added to it.</summary>
internal sealed class KeylessTable : IIndex
{
    private readonly Instance _instance;
    private readonly IndexSpec _spec;
    private readonly VersionHeap _heap;
    private readonly Toast _toast;

    public KeylessTable(Instance instance, IndexSpec spec)
    {
        _instance = instance;
        _spec = spec;
        _heap = new VersionHeap(instance, spec, spec.HeapFill ?? instance.Heap.HeapFill);
        _toast = new Toast(instance, spec, _heap.Tuples);
    }

    public void Put(long key, Entry entry)
    {
        _instance.FinishWrite();
        _instance.CountWrite(_spec.KeySize + entry.Length);
        _heap.Insert(row: 0, _toast.Store(row: 0, entry.Length));
    }

    public bool Get(long key, out Entry entry) => throw NeedsKey();

    public void Delete(long key) => throw NeedsKey();

    public void Seek(long key) => throw NeedsKey();

    public bool Next(out long key, out Entry entry) => throw NeedsKey();

    public IndexShape Describe()
    {
        LevelShape rows = _heap.File.Describe();
        return new IndexShape(0, new Dictionary<string, double> { [Metric.HeapPages.Key] = rows.Count }, [rows]);
    }

    private CaseStoppedException NeedsKey() =>
        new(Status.Unsupported, $"The table {_spec.Name} has no primary key, so its rows cannot be looked up.");
}
