using IndexSim.Core;

namespace IndexSim.Referee.Engines.Sql;

/// <summary>
/// One index of an SQL table. It answers the workload from a copy of its entries, and tells the engine which statement
/// the call belongs to. No figure comes from the copy.
/// </summary>
internal sealed class SqlIndex(SqlEngine engine, SqlTable table, SqlColumn column) : RealIndex
{
    private readonly Dictionary<long, Entry> _entries = [];

    // Only a workload that scans pays for keeping the keys in order.
    private SortedSet<long>? _ordered;
    private SortedSet<long>.Enumerator _cursor;

    private bool IsPrimary => column == table.Key;

    public override bool Get(long key, out Entry entry)
    {
        bool found = _entries.TryGetValue(key, out entry);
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
            bool isNew = !_entries.TryGetValue(key, out Entry old);
            engine.Begin(new Write(table, key, entry.Length, isNew) { Rows = 1, KeepsPayload = entry == old });
        }
        else
        {
            ((Write)engine.Pending!).Fields.Add((column, key));
        }

        _entries[key] = entry;
        _ordered?.Add(key);
    }

    public override void Delete(long key)
    {
        bool found = _entries.Remove(key);
        _ordered?.Remove(key);
        if (IsPrimary)
        {
            engine.Begin(new Delete(table, key) { Rows = found ? 1 : 0 });
        }
    }

    public override void Seek(long key)
    {
        _ordered ??= [.. _entries.Keys];
        _cursor = _ordered.GetViewBetween(key, long.MaxValue).GetEnumerator();
        engine.Begin(new Scan(table, column, key));
    }

    public override bool Next(out long key, out Entry entry)
    {
        bool found = _cursor.MoveNext();
        key = _cursor.Current;
        entry = found ? _entries[key] : default;
        if (found && engine.Pending is Scan scan)
        {
            scan.Rows++;
            scan.AwaitsRow = !IsPrimary;
        }

        return found;
    }
}
