using IndexSim.Core;

namespace IndexSim.Referee.Engines.Sql;

/// <summary>
/// One index of an SQL table. It answers the workload from a copy of its entries, and tells the engine which statement
/// the call belongs to.
/// </summary>
internal sealed class SqlIndex(SqlEngine engine, SqlTable table, SqlColumn column) : RealIndex
{
    private readonly KeyCopy _copy = new();

    private bool IsPrimary => column == table.Key;

    public override bool Get(long key, out Entry entry)
    {
        bool found = _copy.Get(key, out entry);
        if (engine.Pending is Scan { AwaitsRow: true } scan)
        {
            scan.AwaitsRow = false;
        }
        else
        {
            engine.Begin(new Select(table, key) { Rows = found ? 1 : 0 });
        }

        return found;
    }

    public override void Put(long key, Entry entry)
    {
        if (IsPrimary)
        {
            bool isNew = !_copy.Get(key, out Entry old);
            engine.Begin(new Write(table, key, entry.Length, isNew) { Rows = 1, KeepsPayload = entry == old });
        }
        else
        {
            ((Write)engine.Pending!).Fields.Add((column, key));
        }

        _copy.Put(key, entry);
    }

    public override void Delete(long key)
    {
        bool found = _copy.Delete(key);
        if (IsPrimary)
        {
            engine.Begin(new Delete(table, key) { Rows = found ? 1 : 0 });
        }
    }

    public override void Seek(long key)
    {
        _copy.Seek(key);
        engine.Begin(new Scan(table, column, key));
    }

    public override bool Next(out long key, out Entry entry)
    {
        bool found = _copy.Next(out key, out entry);
        if (found && engine.Pending is Scan scan)
        {
            scan.Rows++;
            scan.AwaitsRow = !IsPrimary;
        }

        return found;
    }
}
