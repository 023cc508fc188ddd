using IndexSim.Core;

namespace IndexSim.Workloads.Traces;

/// <summary>
/// A table whose rows are a trace's keys, or a miniature's sample of them, spread in order among any other rows.
/// </summary>
internal sealed class TraceTable : IDataset
{
    private readonly Dictionary<string, long> _rows = [];
    private readonly Dictionary<long, int> _loadedSizes = [];
    private readonly HashSet<long> _absent = [];
    private readonly bool _loads;

    public TraceTable(TraceSettings settings, TraceCensus census, DatasetContext context)
    {
        Table = new Table(context);
        Calls = census.Calls;
        _loads = context.Data.LoadOrder != LoadOrder.None;
        TraceKey[] keys = census.Sample(context.Scale, context.Seed);
        foreach ((int place, TraceKey key) in keys.Index())
        {
            long row = Table.Keys.RowAt(place * Table.Keys.Slots / keys.Length);
            _rows[key.Text] = row;
            if (!key.IsNeeded && settings.Preload == Preload.Needed)
            {
                _absent.Add(row);
            }
            else if (key.ValueSize is { } size && size != context.Data.ValueSize)
            {
                _loadedSizes[row] = size;
            }
        }
    }

    public Table Table { get; }

    public IReadOnlySet<Call> Calls { get; }

    public IReadOnlyList<IIndex> Indexes => Table.Indexes;

    public long LiveRows => Table.LiveRows;

    public long LiveBytes => Table.LiveBytes;

    /// <summary>Returns false for a key that the sample leaves out.</summary>
    public bool TryFind(string key, out long row) => _rows.TryGetValue(key, out row);

    public bool LoadNext()
    {
        if (!_loads || Table.Keys.Added == Table.Keys.Slots)
        {
            return false;
        }

        long row = Table.Keys.AddRow();
        if (!_absent.Contains(row))
        {
            Table.Insert(row, _loadedSizes.TryGetValue(row, out int size) ? size : null);
        }

        return true;
    }
}
