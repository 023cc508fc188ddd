using IndexSim.Core;

namespace IndexSim.Workloads.Transactions;

/// <summary>Every copy of every table of a <see cref="TransactionsSettings"/>, loaded one after another.</summary>
internal sealed class Database : IDataset
{
    // What is left of a key for slots, which all the indexes of a column family share.
    private const long AllSlots = int.MaxValue;

    private int _loading;

    public Database(TransactionsSettings settings, DatasetContext context)
    {
        Context = context;
        int indexes = settings.IndexCount;
        double entries = settings.Copies * settings.Tables.Sum(table => table.Rows * (1 + table.Indexes.Count));

        // Half of the slots are shared equally, so that a small table can grow, and half by size.
        long SlotsOf(TableSettings table)
        {
            double share = ((1.0 / indexes) + (table.Rows / entries)) / 2;
            return indexes * Key.Slots <= AllSlots ? Key.Slots : (long)(share * AllSlots);
        }

        Tables = new SqlTable[settings.Copies * settings.Tables.Count];
        for (int number = 0; number < Tables.Length; number++)
        {
            TableSettings table = settings.Tables[number % settings.Tables.Count];
            Tables[number] = new SqlTable(table, settings.Copies, number, SlotsOf(table), context);
        }

        Indexes = [.. Tables.SelectMany(table => table.Indexes)];
    }

    public DatasetContext Context { get; }

    /// <summary>Copy by copy.</summary>
    public SqlTable[] Tables { get; }

    public IReadOnlyList<IIndex> Indexes { get; }

    public long LiveRows => Sum(static table => table.LiveRows);

    public long LiveBytes => Sum(static table => table.LiveRows * table.RowSize);

    public bool LoadNext()
    {
        while (_loading < Tables.Length && Tables[_loading].Keys.Added == Tables[_loading].Keys.Slots)
        {
            _loading++;
        }

        if (_loading == Tables.Length || Context.Data.LoadOrder == LoadOrder.None)
        {
            return false;
        }

        SqlTable table = Tables[_loading];
        table.Insert(table.Keys.AddRow());
        return true;
    }

    private long Sum(Func<SqlTable, long> figure)
    {
        long sum = 0;
        foreach (SqlTable table in Tables)
        {
            sum += figure(table);
        }

        return sum;
    }
}
