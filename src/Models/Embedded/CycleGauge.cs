namespace IndexSim.Models.Embedded;

/// <summary>
/// Learns how much the workload writes between two commits or checkpoints. No setting says that, since it depends on
/// the size of transactions and on how many pages their rows share.
/// </summary>
internal sealed class CycleGauge : IStorePart
{
    // A first transaction that has not ended is assumed to be half way.
    private const double FirstShare = 0.5;

    private readonly Func<double?>? _checkpoints;
    private readonly long _rowSize;
    private long _rows;
    private long _commits;

    /// <param name="store">Says when a row changes.</param>
    /// <param name="checkpoints">How many checkpoints' worth has been logged, if there are any.</param>
    public CycleGauge(Store store, Func<double?>? checkpoints = null)
    {
        _checkpoints = checkpoints;
        _rowSize = store.Context.Data.KeySize + store.Context.Data.ValueSize;
        store.RowChanged += _ => _rows++;
    }

    public long WriteCycle
    {
        get
        {
            double cycles = Math.Min(_commits, _checkpoints?.Invoke() ?? _commits);
            return (long)(_rows * _rowSize / (cycles > 0 ? cycles : FirstShare));
        }
    }

    public void Commit() => _commits++;
}
