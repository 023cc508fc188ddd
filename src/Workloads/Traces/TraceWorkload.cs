using IndexSim.Core;

namespace IndexSim.Workloads.Traces;

/// <summary>Deals a trace's lines, in order, to whichever client is free. After the last it starts again.</summary>
internal sealed class TraceWorkload(TraceSettings settings, TraceTable dataset, RandomStream random) : IWorkload
{
    private readonly Table _table = dataset.Table;
    private readonly (TraceLine Line, long Row)[] _chosen = new (TraceLine, long)[settings.Clients];
    private readonly CommitCounter _commits = new(
        dataset.Table.Store,
        dataset.Table.Steps,
        settings.Clients,
        settings.RowsPerTransaction
    );
    private readonly Call[] _calls = [.. dataset.Calls];

    // It stays one line ahead, so that the file is closed as the last line is taken.
    private IEnumerator<(TraceLine Line, long Row)>? _lines;

    public IReadOnlyList<string> Kinds => field ??= [.. _calls.Select(call => Names.Camel(call.ToString()))];

    public bool EndsExactly => true;

    public Operation Choose() => Choose(client: 0);

    public Operation Choose(int client)
    {
        _chosen[client] = TakeLine();
        Call call = _chosen[client].Line.Call;
        int kind = Array.IndexOf(_calls, call);
        if (kind < 0)
        {
            throw settings.Changed();
        }

        return new Operation(kind, Writes: call is not (Call.Get or Call.Scan));
    }

    public void Apply(Operation operation, int client)
    {
        (TraceLine line, long row) = _chosen[client];
        switch (line.Call)
        {
            case Call.Get:
                _table.Get(row);
                break;
            case Call.Scan:
                _table.Scan(row, line.ScanLength ?? settings.ScanLength, rowsPerPrefix: null);
                break;
            case Call.Put:
                _table.Put(row, line.ValueSize);
                break;
            case Call.Insert:
                _table.Insert(row, line.ValueSize);
                break;
            case Call.Delete:
                _table.Delete(row);
                break;
            default:
                _table.Update(row, line.ValueSize);
                break;
        }

        if (operation.Writes)
        {
            _commits.CountWrite(client);
        }
    }

    // Uniform, because the trace's own writes may lie far apart in the file.
    public void Overwrite()
    {
        _table.Put(random.NextBelow(_table.Keys.Rows));
        _table.Store.Commit();
    }

    private (TraceLine Line, long Row) TakeLine()
    {
        if (_lines is null)
        {
            _lines = Sampled().GetEnumerator();
            if (!_lines.MoveNext())
            {
                throw settings.Changed();
            }
        }

        (TraceLine Line, long Row) taken = _lines.Current;
        if (!_lines.MoveNext())
        {
            _lines = null;
        }

        return taken;
    }

    private IEnumerable<(TraceLine Line, long Row)> Sampled()
    {
        foreach (TraceLine line in TraceReader.Read(settings.FullPath))
        {
            if (!dataset.TryFind(line.Key, out long row))
            {
                continue;
            }

            for (int time = 0; time < line.Times; time++)
            {
                yield return (line, row);
            }
        }
    }
}
