using System.Text.Json;
using IndexSim.Core;
using IndexSim.Core.Settings;
using IndexSim.Workloads.Transactions;

namespace IndexSim.Workloads;

/// <summary>
/// Tables with secondary indexes, and weighted transactions of several statements. An operation is one transaction.
/// </summary>
[Component("transactions", "Tables and multi-statement transactions that you describe")]
public sealed record TransactionsSettings : WorkloadSettings, IConditionalSettings
{
    // About two lines of them.
    private const int MostNamesListed = 16;

    [Setting("The tables. By default there is one, with the sizes under data.", Max = 2000)]
    public IReadOnlyList<TableSettings> Tables { get; init; } = [new()];

    [Setting("The kinds of transaction.", Max = 10_000)]
    public IReadOnlyList<TransactionSettings> Transactions { get; init; } = [new()];

    [Setting(
        "How many copies of the tables share the rows. A transaction works on one, as in sysbench.",
        Min = 1,
        Max = 32
    )]
    public int Copies { get; init; } = 1;

    [Setting("Which rows are chosen.")]
    public Distribution Distribution { get; init; } = Distribution.Uniform;

    [Setting("The Zipf exponent.", Unit.Number, Max = 10)]
    public double Theta { get; init; } = 0.99;

    [Setting("For hotspot, the share of rows that are hot. For recent, the mean age of a chosen row.", Unit.Share)]
    public double HotRows { get; init; } = 0.2;

    [Setting("For hotspot, the share of operations on hot rows.", Unit.Share)]
    public double HotOperations { get; init; } = 0.8;

    [Setting("Rows that a scan returns, unless its statement says.", Min = 1, Max = 1_000_000)]
    public int ScanLength { get; init; } = 100;

    [Setting(
        "Writing operations between a client's commits, for a benchmark whose operation is a row.",
        Min = 1,
        Max = 1_000_000
    )]
    public int RowsPerTransaction { get; init; } = 1;

    [Setting("How many operations share one statement, as the rows of one INSERT do.", Min = 1, Max = 1_000_000)]
    public int RowsPerStatement { get; init; } = 1;

    public override double LeastStatements => 1.0 / RowsPerStatement;

    /// <summary>Which rows are chosen, in a table that does not say.</summary>
    internal MixSettings Keys =>
        new()
        {
            Distribution = Distribution,
            Theta = Theta,
            HotRows = HotRows,
            HotOperations = HotOperations,
        };

    internal int IndexCount => Copies * Tables.Sum(table => 1 + table.Indexes.Count);

    public override WorkloadProfile Profile()
    {
        double RowsOf(params Verb[] verbs) => MeanPerTransaction(statement => verbs.Contains(statement.Do) ? 1 : 0);
        return new WorkloadProfile(
            Overwrites: RowsOf(Verb.Update, Verb.Replace, Verb.Put),
            Inserts: RowsOf(Verb.Insert) / Tables.Sum(table => table.Rows),
            Deletes: RowsOf(Verb.Delete),
            RowsScanned: MeanPerTransaction(statement => statement.Do == Verb.Scan ? ScanLengthOf(statement) : 0)
        )
        {
            Calls = MeanPerTransaction(_ => 1),
            Indexes = IndexCount,
            Kinds = Transactions.Count(transaction => transaction.Weight > 0),
        };
    }

    public override DataSettings Describe(DataSettings data)
    {
        double bytes = Tables.Sum(table => table.Rows * BytesPerRow(table, data));
        double entries = Tables.Sum(table => table.Rows * (1 + table.Indexes.Count));
        return data with { PerRow = (bytes, entries) };
    }

    // Which rows are chosen may differ from phase to phase.
    public override string Schema() =>
        JsonSerializer.Serialize(
            new { Tables = Tables.Select(table => table with { Skew = new(), Writes = new() }), Copies }
        );

    public override IEnumerable<SettingProblem> Check()
    {
        if (Tables.Count == 0 || Tables.DistinctBy(table => table.Name).Count() < Tables.Count)
        {
            yield return new(nameof(Tables), "List one table or more, each with a name of its own.");
        }

        foreach (TableSettings table in Tables.Where(table => !table.PrimaryKey && table.Indexes.Count > 0))
        {
            yield return new(nameof(Tables), $"The table {table.Name} needs a primary key, since it has indexes.");
        }

        bool hasNoWeight = Transactions.Sum(transaction => transaction.Weight) == 0;
        bool repeatsName = Transactions.DistinctBy(transaction => transaction.Name).Count() < Transactions.Count;
        if (hasNoWeight || repeatsName)
        {
            yield return new(
                nameof(Transactions),
                "List one transaction or more with a weight above zero, each with a name of its own."
            );
        }

        if (Tables.Count == 0)
        {
            yield break;
        }

        foreach (StatementSettings statement in Transactions.SelectMany(transaction => transaction.Statements))
        {
            int table = TableOf(statement);
            if (table < 0)
            {
                string names = string.Join(", ", Tables.Take(MostNamesListed).Select(one => one.Name));
                names += Tables.Count > MostNamesListed ? " and others" : "";
                yield return new(
                    nameof(Transactions),
                    $"There is no table called \"{statement.Table}\". The tables are: {names}."
                );
            }
            else if (!Tables[table].PrimaryKey && statement.Do != Verb.Insert)
            {
                yield return new(
                    nameof(Transactions),
                    $"The table {Tables[table].Name} has no primary key, so statements can only insert into it."
                );
            }
            else if (statement.Index is not null && IndexOf(statement) < 0)
            {
                yield return new(
                    nameof(Transactions),
                    $"The table {Tables[table].Name} has no index called \"{statement.Index}\"."
                );
            }
        }
    }

    public override IDataset OpenDataset(DatasetContext context) => new Database(this, context);

    public override IWorkload Start(IDataset dataset, RandomStream random, long operations) =>
        new TransactionsWorkload(this, (Database)dataset, random);

    IEnumerable<UnusedSettings> IConditionalSettings.Unused()
    {
        Distribution[] used =
        [
            .. Tables
                .SelectMany(table => new[] { table.Skew.Distribution, table.Writes.Distribution })
                .OfType<Distribution>(),
            Distribution,
        ];
        string reason = $"the distribution is {Names.Dashed(Distribution)}";
        if (!used.Any(one => one.HasExponent()))
        {
            yield return new(reason, nameof(Theta));
        }

        if (!used.Contains(Distribution.Hotspot))
        {
            yield return new(
                reason,
                used.Contains(Distribution.Recent) ? [nameof(HotOperations)] : [nameof(HotRows), nameof(HotOperations)]
            );
        }

        if (!Transactions.SelectMany(one => one.Statements).Any(one => one is { Do: Verb.Scan, Length: null }))
        {
            yield return new("no scan goes without a length of its own", nameof(ScanLength));
        }
    }

    internal int TableOf(StatementSettings statement) =>
        statement.Table is null ? 0 : Tables.ToList().FindIndex(table => table.Name == statement.Table);

    internal int IndexOf(StatementSettings statement) =>
        Tables[TableOf(statement)].Indexes.ToList().FindIndex(index => index.Name == statement.Index);

    internal int ScanLengthOf(StatementSettings statement) => statement.Length ?? ScanLength;

    // Every secondary entry repeats the primary key.
    private static int BytesPerRow(TableSettings table, DataSettings data)
    {
        int primaryKeys = (table.KeySize ?? data.KeySize) * (1 + table.Indexes.Count);
        int value = table.ValueSize ?? data.ValueSize;
        int indexedColumns = table.Indexes.Sum(index => index.KeySize + index.CoveredSize);
        return primaryKeys + value + indexedColumns;
    }

    private double MeanPerTransaction(Func<StatementSettings, double> figure)
    {
        double TotalOf(TransactionSettings transaction) =>
            transaction.Statements.Sum(statement => statement.Times * figure(statement));

        double weighted = Transactions.Sum(transaction => transaction.Weight * TotalOf(transaction));
        return weighted / Transactions.Sum(transaction => transaction.Weight);
    }
}
