using System.Text.Json;
using IndexSim.Core;

namespace IndexSim.Workloads;

/// <summary>
/// Tables with secondary indexes, and weighted transactions of several statements. An operation is one transaction.
/// </summary>
[Component("transactions", "Tables and multi-statement transactions that you describe")]
public sealed record TransactionsSettings : WorkloadSettings
{
    [Setting("The tables. By default there is one, with the sizes under data.", Max = 32)]
    public IReadOnlyList<TableSettings> Tables { get; init; } = [new()];

    [Setting("The kinds of transaction.", Max = 100)]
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

    [Setting("Rows that a scan returns, unless its statement says.", Min = 1, Max = 1_000_000)]
    public int ScanLength { get; init; } = 100;

    [Setting(
        "Writing operations between a client's commits, for a benchmark whose operation is a row.",
        Min = 1,
        Max = 1_000_000
    )]
    public int RowsPerTransaction { get; init; } = 1;

    public override WorkloadProfile Profile()
    {
        double Mean(Func<StatementSettings, double> each) =>
            Transactions.Sum(transaction =>
                transaction.Weight * transaction.Statements.Sum(statement => statement.Times * each(statement))
            ) / Transactions.Sum(transaction => transaction.Weight);
        double Rows(params Verb[] verbs) => Mean(statement => verbs.Contains(statement.Do) ? 1 : 0);
        double scanned = Mean(statement => statement.Do == Verb.Scan ? statement.Length ?? ScanLength : 0);
        return new WorkloadProfile(
            Rows(Verb.Update, Verb.Replace),
            Rows(Verb.Insert) / Tables.Sum(table => table.Rows),
            Rows(Verb.Delete),
            scanned
        )
        {
            Calls = Mean(_ => 1),
        };
    }

    public override DataSettings Describe(DataSettings data) =>
        data with
        {
            PerRow = (
                Tables.Sum(table =>
                    table.Rows
                    * (
                        (table.KeySize ?? data.KeySize) * (1 + table.Indexes.Count)
                        + (table.ValueSize ?? data.ValueSize)
                        + table.Indexes.Sum(index => index.KeySize + index.CoveredSize)
                    )
                ),
                Tables.Sum(table => table.Rows * (1 + table.Indexes.Count))
            ),
        };

    public override string Schema() => JsonSerializer.Serialize(new { Tables, Copies });

    public override IEnumerable<SettingProblem> Check()
    {
        if (Tables.Count == 0 || Tables.DistinctBy(table => table.Name).Count() < Tables.Count)
        {
            yield return new(nameof(Tables), "List one table or more, each with a name of its own.");
        }

        if (
            Transactions.Sum(transaction => transaction.Weight) == 0
            || Transactions.DistinctBy(transaction => transaction.Name).Count() < Transactions.Count
        )
        {
            yield return new(
                nameof(Transactions),
                "List one transaction or more with a weight above zero, each with a name of its own."
            );
        }

        foreach (
            StatementSettings statement in Transactions
                .SelectMany(transaction => transaction.Statements)
                .Where(_ => Tables.Count > 0)
        )
        {
            if (TableOf(statement) is not (>= 0 and var table))
            {
                yield return new(
                    nameof(Transactions),
                    $"There is no table called \"{statement.Table}\". The tables are: "
                        + $"{string.Join(", ", Tables.Select(one => one.Name))}."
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

    internal int TableOf(StatementSettings statement) =>
        statement.Table is null ? 0 : Tables.ToList().FindIndex(table => table.Name == statement.Table);

    internal int IndexOf(StatementSettings statement) =>
        Tables[TableOf(statement)].Indexes.ToList().FindIndex(index => index.Name == statement.Index);
}

public sealed record TableSettings
{
    [Setting("How statements name it.")]
    public string Name { get; init; } = "table";

    [Setting("Its rows for each of data.rows.", Unit.Number, Min = 1e-9, Max = 1000)]
    public double Rows { get; init; } = 1;

    [Setting("Bytes in its primary key. By default data.keySize.", Unit.Bytes, Min = 1, Max = Size.KiB)]
    public int? KeySize { get; init; }

    [Setting("Bytes in its other columns. By default data.valueSize.", Unit.Bytes, Max = 16 * Size.MiB)]
    public int? ValueSize { get; init; }

    [Setting("Its secondary indexes.", Max = 16)]
    public IReadOnlyList<IndexSettings> Indexes { get; init; } = [];
}

public sealed record IndexSettings
{
    [Setting("How statements name it.")]
    public string Name { get; init; } = "index";

    [Setting("Bytes in the indexed columns. The primary key follows them.", Unit.Bytes, Min = 1, Max = Size.KiB)]
    public int KeySize { get; init; } = 8;

    [Setting(
        "How many values they take, at random. Rows with one value are in primary-key order. "
            + "By default, one for each row.",
        Min = 1
    )]
    public long? Values { get; init; }

    [Setting(
        "Bytes of other columns that it carries. With any, a read through it needs no row.",
        Unit.Bytes,
        Max = 4 * Size.KiB
    )]
    public int CoveredSize { get; init; }
}

public sealed record TransactionSettings : ICheckedSettings
{
    [Setting("Its name in results.")]
    public string Name { get; init; } = "transaction";

    [Setting("How often it is chosen, against the others' weights.", Unit.Number)]
    public double Weight { get; init; } = 1;

    [Setting("What it does, in order. It commits at the end if it wrote.", Max = 1000)]
    public IReadOnlyList<StatementSettings> Statements { get; init; } = [new()];

    public IEnumerable<SettingProblem> Check() =>
        Name.Length == 0 || Name.Contains('.', StringComparison.Ordinal)
            ?
            [
                new(
                    nameof(Name),
                    "It is a part of metrics' dotted names, so it needs a character and cannot have a dot."
                ),
            ]
        : Statements.Count == 0 ? [new(nameof(Statements), "List one statement or more, as in { \"do\": \"get\" }.")]
        : [];
}

public enum Verb
{
    Get,
    Scan,
    Update,
    Insert,
    Delete,

    /// <summary>Delete a row, and insert one with the same primary key.</summary>
    Replace,
}

public enum RowChoice
{
    /// <summary>Each from the workload's distribution.</summary>
    Random,

    /// <summary>The row that the transaction used last.</summary>
    Same,
    First,

    /// <summary>Adjacent rows from the middle of the table.</summary>
    Middle,

    /// <summary>Where the client's last scan ended.</summary>
    Onward,
}

public sealed record StatementSettings
{
    [Setting("What it does to a row. A write reads the row first, as SQL does, and leaves a missing one alone.")]
    public Verb Do { get; init; }

    [Setting("The table's name. By default, the first.")]
    public string? Table { get; init; }

    [Setting("For a get or scan, the index that it goes through. For an update, the index whose columns change.")]
    public string? Index { get; init; }

    [Setting("Whether an update adds 1 to the indexed value, in place of drawing a new one.")]
    public bool Increments { get; init; }

    [Setting("How many rows it works on, or for a scan how many ranges.", Min = 1, Max = 100_000)]
    public int Times { get; init; } = 1;

    [Setting("Rows that a scan returns. By default the workload's scanLength.", Min = 1, Max = 1_000_000)]
    public int? Length { get; init; }

    [Setting("Which rows it works on.")]
    public RowChoice Rows { get; init; }
}
