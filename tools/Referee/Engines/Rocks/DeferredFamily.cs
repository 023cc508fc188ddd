using IndexSim.Core;
using RocksDbSharp;

namespace IndexSim.Referee.Engines.Rocks;

/// <summary>A column family that clients use side by side. It answers the workload from a copy of its keys.</summary>
internal sealed class DeferredFamily(
    RealRocksDb engine,
    RocksDb database,
    ColumnFamilyHandle family,
    KeyFormat keys,
    ValueFormat values
) : RealIndex
{
    private readonly KeyCopy _copy = new();
    private readonly ReadOptions _inTotalOrder = new ReadOptions().SetTotalOrderSeek(true);
    private PendingScan? _scan;

    public override bool Get(long key, out Entry entry)
    {
        byte[] spelt = keys.Spell(key).ToArray();
        engine.Client.Call(() => database.Get(spelt, family));
        return _copy.Get(key, out entry);
    }

    public override void Put(long key, Entry entry)
    {
        engine.Client.Batch.Put(keys.Spell(key), values.Spell(entry), family);
        _copy.Put(key, entry);
    }

    public override void Delete(long key)
    {
        engine.Client.Batch.Delete(keys.Spell(key), family);
        _copy.Delete(key);
    }

    public override void Seek(long key)
    {
        var scan = new PendingScan(keys.Spell(key).ToArray());
        _scan = scan;
        _copy.Seek(key);
        engine.Client.Call(() => Play(scan));
    }

    public override bool Next(out long key, out Entry entry)
    {
        _scan!.Rows++;
        return _copy.Next(out key, out entry);
    }

    private void Play(PendingScan scan)
    {
        using Iterator rows = database.NewIterator(family, _inTotalOrder).Seek(scan.Start);
        for (int row = 1; row < scan.Rows && rows.Valid(); row++)
        {
            rows.GetValueSpan();
            rows.Next();
        }
    }

    private sealed record PendingScan(byte[] Start)
    {
        public int Rows { get; set; }
    }
}
