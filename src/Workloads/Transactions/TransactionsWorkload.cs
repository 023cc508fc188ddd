using IndexSim.Core;
using IndexSim.Workloads.Keys;

namespace IndexSim.Workloads.Transactions;

/// <summary>Draws transactions by weight, and runs their statements on one copy of the tables.</summary>
internal sealed class TransactionsWorkload : IWorkload
{
    private readonly TransactionsSettings _settings;
    private readonly Database _database;
    private readonly RandomStream _random;
    private readonly WeightedChoice _kinds;
    private readonly Statement[][] _transactions;
    private readonly Statement[] _updates;
    private readonly bool[] _writes;
    private readonly (RowChooser Reads, RowChooser Writes)[] _rows;
    private readonly WeightedChoice _updateChoice;
    private readonly TableMisses _misses;
    private readonly CommitCounter _commits;
    private readonly long[] _cursors;
    private long _lastRow;

    public TransactionsWorkload(TransactionsSettings settings, Database database, RandomStream random)
    {
        _settings = settings;
        _database = database;
        _random = random;
        TransactionSettings[] used = [.. settings.Transactions.Where(transaction => transaction.Weight > 0)];
        Kinds = [.. used.Select(transaction => transaction.Name)];
        _kinds = new WeightedChoice(used.Select(transaction => transaction.Weight), random.Branch("kinds"));
        _transactions = Array.ConvertAll(used, Resolve);
        _updates = [.. _transactions.SelectMany(statements => statements).Where(statement => statement.Overwrites)];
        IEnumerable<double> updateWeights =
            from kind in used.Zip(_transactions)
            from statement in kind.Second
            where statement.Overwrites
            select kind.First.Weight;
        _updateChoice = new WeightedChoice(updateWeights, random);
        _misses = new TableMisses(settings.Tables, database.Context.Steps);
        _writes = Array.ConvertAll(_transactions, statements => statements.Any(statement => !statement.IsQuery));

        _rows = [.. database.Tables.Select(ChoosersOf)];
        _commits = new CommitCounter(
            database.Context.Store,
            database.Context.Steps,
            settings.Clients,
            settings.RowsPerTransaction
        );
        _cursors = new long[settings.Clients];
    }

    public IReadOnlyList<string> Kinds { get; }

    public Operation Choose()
    {
        int kind = _kinds.Next();
        return new Operation(kind, _writes[kind]);
    }

    public void Apply(Operation operation, int client)
    {
        Statement[] statements = _transactions[operation.Kind];
        int copy =
            statements[0].Settings.Rows == RowChoice.Onward
                ? client % _settings.Copies
                : (int)_random.NextBelow(_settings.Copies);
        Steps steps = _database.Context.Steps;
        _misses.CountOperation();

        foreach ((int place, Statement statement) in statements.Index())
        {
            // The host has charged the first statement's fixed cost.
            steps.Statements(place == 0 ? 0 : 1);
            double missedBefore = steps.Tally[Counter.BytesMissed];
            _misses.BeginStatement();
            for (int time = 0; time < statement.Settings.Times; time++)
            {
                Run(statement, copy, time, client);
            }

            _misses.EndStatement(statement.Table);

            if (statement.IsQuery)
            {
                steps.Count(Counter.BytesMissedByQueries, steps.Tally[Counter.BytesMissed] - missedBefore);
            }
        }

        if (operation.Writes)
        {
            _commits.CountWrite(client, statements.Length * _settings.LeastStatements);
        }
    }

    public void Overwrite()
    {
        Statement update = _updates[_updateChoice.Next()];
        int copy = (int)_random.NextBelow(_settings.Copies);
        Run(update, copy, time: 0, client: 0);
        _commits.CountWrite(client: 0);
    }

    public IEnumerable<RunningTotal> Totals() => _misses.Totals();

    private static void Lock(SqlTable table, RowChoice choice, long row)
    {
        if (choice is RowChoice.First or RowChoice.Middle)
        {
            table.RealRows.LockFixed(row);
        }
        else
        {
            table.RealRows.LockDrawn(row);
        }
    }

    private (RowChooser Reads, RowChooser Writes) ChoosersOf(SqlTable table, int number)
    {
        RowChooser Chooser(MixSettings keys) =>
            new(keys, table.Keys, _database.Context.Scale, _database.Context.Steps, _random, expectedInserts: 0);

        TableSettings own = _settings.Tables[number % _settings.Tables.Count];
        MixSettings reads = own.Skew.Over(_settings.Keys);
        MixSettings writes = own.Writes.Over(reads);
        RowChooser shared = Chooser(reads);
        return (shared, writes == reads ? shared : Chooser(writes));
    }

    private bool IsAscending(Statement insert) =>
        _settings.Tables[insert.Table].AscendingInserts is > 0 and var share && _random.NextShare() < share;

    private int IndexChangedBy(Statement update)
    {
        TableSettings table = _settings.Tables[update.Table];
        bool mayChangeOne = update.Index < 0 && table.Indexes.Count > 0 && table.IndexedUpdates > 0;
        return mayChangeOne && _random.NextShare() < table.IndexedUpdates
            ? (int)_random.NextBelow(table.Indexes.Count)
            : update.Index;
    }

    private Statement[] Resolve(TransactionSettings transaction) => [.. transaction.Statements.Select(Resolve)];

    private Statement Resolve(StatementSettings statement) =>
        new(statement, _settings.TableOf(statement), _settings.IndexOf(statement));

    private long ChooseRow(StatementSettings statement, int table, int time, int client)
    {
        KeySpace keys = _database.Tables[table].Keys;
        if (statement.Do == Verb.Insert)
        {
            return keys.AddRow();
        }

        return statement.Rows switch
        {
            RowChoice.Random when statement.Do is Verb.Get or Verb.Scan => _rows[table].Reads.Next(),
            RowChoice.Random => _rows[table].Writes.Next(),
            RowChoice.Same => _lastRow % keys.Rows,
            RowChoice.First => 0,
            RowChoice.Middle => keys.RowAt((keys.Rows / 2) + time),
            _ => keys.RowAt(_cursors[client]),
        };
    }

    private void Run(Statement statement, int copy, int time, int client)
    {
        int number = (copy * _settings.Tables.Count) + statement.Table;
        SqlTable table = _database.Tables[number];
        StatementSettings settings = statement.Settings;
        long row = ChooseRow(settings, number, time, client);
        _lastRow = row;
        if (settings.Do is Verb.Update or Verb.Delete or Verb.Replace or Verb.Put)
        {
            Lock(table, settings.Rows, row);
        }

        int length = settings.Do == Verb.Scan ? _settings.ScanLengthOf(settings) : 1;
        switch (settings.Do)
        {
            case Verb.Get or Verb.Scan when statement.Index >= 0:
                table.ScanIndex(statement.Index, row, length);
                break;
            case Verb.Get:
                table.Get(row);
                break;
            case Verb.Scan when settings.Rows == RowChoice.Onward:
                ScanOnward(table, row, length, client);
                break;
            case Verb.Scan:
                table.Scan(row, length);
                break;
            case Verb.Update:
                table.Update(row, IndexChangedBy(statement), settings.Increments);
                break;
            case Verb.Put:
                table.Put(row);
                break;
            case Verb.Insert:
                table.Insert(row, IsAscending(statement));
                break;
            case Verb.Delete:
                table.Delete(row);
                break;
            case Verb.Replace when row < table.Keys.Added:
                table.Delete(row);
                table.Insert(row);
                break;
        }
    }

    // A scan that goes on from the last one starts again at the top, so that each is as long as the others at any
    // scale.
    private void ScanOnward(SqlTable table, long row, int length, int client)
    {
        length = (int)Math.Min(length, _database.Context.Scale.Grow(table.LiveRows));
        int left = length - table.Scan(row, length);
        while (left > 0 && table.LiveRows > 0)
        {
            left -= table.Scan(table.Keys.RowAt(0), left);
        }

        _cursors[client] += length;
    }

    private sealed record Statement(StatementSettings Settings, int Table, int Index)
    {
        public bool IsQuery => Settings.Do is Verb.Get or Verb.Scan;

        public bool Overwrites => Settings.Do is Verb.Update or Verb.Replace or Verb.Put;
    }
}
