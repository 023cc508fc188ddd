using IndexSim.Core;
using IndexSim.Workloads.Keys;

namespace IndexSim.Workloads;

/// <summary>Draws calls from a mix and rows from a distribution, and applies them to a table.</summary>
internal sealed class MixWorkload : IWorkload
{
    private readonly MixSettings _settings;
    private readonly Table _table;
    private readonly RandomStream _random;
    private readonly RandomStream _kinds;
    private readonly RowChooser _rows;
    private readonly Call[] _calls;
    private readonly WeightedChoice _choice;
    private readonly CommitCounter _commits;
    private readonly Operation _writersPut;
    private readonly Lookahead? _lookahead;
    private readonly Func<int, bool> _willRead;

    // Operations that clients have chosen and not yet applied.
    private int _chosen;

    public MixWorkload(MixSettings settings, Table table, RandomStream random, long operations)
    {
        _settings = settings;
        _table = table;
        _random = random;
        _kinds = random.Branch("kinds");
        (Call Call, double Weight)[] used = [.. settings.Mix.Weights().Where(kind => kind.Weight > 0)];
        IEnumerable<Call> calls = used.Select(kind => kind.Call);
        if (settings.Writers > 0)
        {
            calls = calls.Union([Call.Put]);
        }

        _calls = [.. calls];
        _writersPut = new Operation(Array.IndexOf(_calls, Call.Put), Writes: true);
        _choice = new WeightedChoice(used.Select(kind => kind.Weight), _kinds);
        _commits = new CommitCounter(
            table.Store,
            table.Steps,
            settings.Clients + settings.Writers,
            settings.RowsPerTransaction
        );
        long expectedInserts = (long)(operations * settings.Profile().Inserts);
        _rows = new RowChooser(settings, table.Keys, table.Scale, table.Steps, random, expectedInserts);
        _lookahead = CanDrawAhead() ? new Lookahead(_rows, random, table) : null;
        _willRead = WillRead;
        Kinds = [.. _calls.Select(call => Names.Camel(call.ToString()))];
    }

    public IReadOnlyList<string> Kinds { get; }

    public int DedicatedClients => _settings.Writers;

    public bool EndsExactly => _settings.Passes is not null;

    public Operation Choose()
    {
        bool isWritersTurn = _settings.Writers > 0 && _kinds.NextShare() < _settings.WriterShare;
        return isWritersTurn ? _writersPut : Choose(client: 0);
    }

    public Operation Choose(int client)
    {
        if (client >= _settings.Clients)
        {
            return _writersPut;
        }

        _chosen++;
        int kind = _choice.Next();
        return new Operation(kind, Writes: _calls[kind] is not (Call.Get or Call.GetAbsent or Call.Scan));
    }

    public void Apply(Operation operation, int client)
    {
        Call call = _calls[operation.Kind];
        long row = call == Call.Insert ? _table.Keys.AddRow() : NextRow(_willRead);
        _chosen = Math.Max(0, _chosen - 1);
        switch (call)
        {
            case Call.Get:
                _table.Get(row);
                break;
            case Call.GetAbsent:
                _table.GetAbsent(row);
                break;
            case Call.Scan:
                _table.Scan(row, NextScanLength(), _settings.RowsPerPrefix);
                break;
            case Call.Put:
                _table.Put(row, NextSize());
                break;
            case Call.Insert:
                _table.Insert(row, NextSize());
                break;
            case Call.Delete:
                _table.Delete(row);
                break;
            case Call.ReadModifyWrite:
                _table.GetForUpdate(row);
                _table.Update(row, NextSize());
                break;
            default:
                _table.Update(row, NextSize());
                break;
        }

        if (operation.Writes)
        {
            _commits.CountWrite(client);
        }
    }

    public void Overwrite()
    {
        _table.Put(NextRow(static _ => false), NextSize());
        _commits.CountWrite(client: 0);
    }

    private bool CanDrawAhead()
    {
        bool drawsScanLengths = _calls.Contains(Call.Scan) && _settings.ScanLengths != ScanLengths.Fixed;
        bool drawsOnlyRows = !drawsScanLengths && !_settings.WriteSizes.Pareto;
        bool hasFixedRows = !_calls.Contains(Call.Insert);
        bool isRandom = _settings.Distribution != Distribution.Sequential;
        return drawsOnlyRows && hasFixedRows && isRandom && _table.Keys.Rows >= Lookahead.FewestRows;
    }

    private long NextRow(Func<int, bool> willRead) => _lookahead?.Next(willRead) ?? _rows.Next();

    // Operations are mostly applied in the order in which they were chosen.
    private bool WillRead(int places) => _calls[_choice.Peek(places + 1 - _chosen)] is not (Call.Put or Call.Delete);

    private int? NextSize() => _settings.WriteSizes.Next(_random);

    private int NextScanLength() =>
        _settings.ScanLengths switch
        {
            ScanLengths.Fixed => _settings.ScanLength,
            ScanLengths.Uniform => Math.Min(_settings.ScanLength, 1 + (int)_random.NextBelow(_settings.ScanLength)),
            _ => _settings.ScanPareto.Next(_random),
        };
}
