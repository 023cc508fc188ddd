using IndexSim.Core;

namespace IndexSim.Workloads;

/// <summary>
/// Tells which row of the full system a statement changes, for its lock. A miniature's row stands for many, and two
/// transactions that meet there would mostly have missed each other.
/// </summary>
internal sealed class RealRows(DatasetContext context, int table, long realRows)
{
    // Some tables are too small to shrink by the whole scale.
    private readonly long _rowsInOne = Math.Max(1, realRows / context.Scale.Shrink(realRows));
    private readonly RandomStream _random = new(context.Seed, $"real rows {table}");

    /// <summary>Locks the real row that the workload drew, or else any of those that this one stands for.</summary>
    public void LockDrawn(long row)
    {
        Steps steps = context.Steps;
        if (steps.IsTimed)
        {
            Lock(row, steps.IsScattered ? steps.ScatteredKey % _rowsInOne : _random.NextBelow(_rowsInOne));
        }
    }

    /// <summary>Locks a row that every transaction means exactly, such as the first.</summary>
    public void LockFixed(long row)
    {
        if (context.Steps.IsTimed)
        {
            Lock(row, 0);
        }
    }

    private void Lock(long row, long which) => context.Store.LockRow((long)Hash.Mix(table, (row * _rowsInOne) + which));
}
