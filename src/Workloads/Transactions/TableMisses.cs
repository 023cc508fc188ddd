using IndexSim.Core;
using IndexSim.Core.Metrics;

namespace IndexSim.Workloads.Transactions;

/// <summary>Charges the cache's misses to the table whose statement met them. Copies of a table count as one.</summary>
internal sealed class TableMisses(IReadOnlyList<TableSettings> tables, Steps steps)
{
    private readonly double[] _all = new double[tables.Count];
    private readonly double[] _inHeap = new double[tables.Count];
    private (double All, double InHeap) _before;
    private long _operations;

    public void CountOperation() => _operations++;

    public void BeginStatement() => _before = (steps.Tally[Counter.Misses], steps.Tally[Counter.HeapMisses]);

    public void EndStatement(int table)
    {
        _all[table] += steps.Tally[Counter.Misses] - _before.All;
        _inHeap[table] += steps.Tally[Counter.HeapMisses] - _before.InHeap;
    }

    public IEnumerable<RunningTotal> Totals()
    {
        bool hasHeap = _inHeap.Any(misses => misses > 0);
        foreach ((int i, TableSettings table) in tables.Index())
        {
            string name = MetricFamily.MemberFor(table.Name);
            yield return new RunningTotal(Metric.ReadsByTable[name].Name, _all[i], _operations);
            if (hasHeap)
            {
                yield return new RunningTotal(Metric.IndexReadsByTable[name].Name, _all[i] - _inHeap[i], _operations);
            }
        }
    }
}
