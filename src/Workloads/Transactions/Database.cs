using IndexSim.Core;

namespace IndexSim.Workloads.Transactions;

/// <summary>Every copy of every table of a <see cref="TransactionsSettings"/>, loaded one after another.</summary>
internal sealed class Database : IDataset
{
    private int _loading;

    public Database(TransactionsSettings settings, DatasetContext context)
    {
        Context = context;
        Tables = new SqlTable[settings.Copies * settings.Tables.Count];
        for (int number = 0; number < Tables.Length; number++)
        {
            TableSettings table = settings.Tables[number % settings.Tables.Count];
            Tables[number] = new SqlTable(table, settings.Copies, number, context);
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
