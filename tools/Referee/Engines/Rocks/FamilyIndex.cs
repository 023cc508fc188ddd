using IndexSim.Core;
using RocksDbSharp;

namespace IndexSim.Referee.Engines.Rocks;

/// <summary>One column family. Its writes wait in the transaction's batch, where only its own gets see them.</summary>
internal sealed class FamilyIndex(
    RocksDb database,
    ColumnFamilyHandle family,
    WriteBatch batch,
    KeyFormat keys,
    ValueFormat values
) : RealIndex
{
    private readonly Dictionary<long, Entry> _uncommitted = [];
    private readonly ReadOptions _inTotalOrder = new ReadOptions().SetTotalOrderSeek(true);
    private readonly ReadOptions _inPrefix = new ReadOptions().SetPrefixSameAsStart(true);
    private Iterator? _scan;
    private bool _mustAdvance;

    public ColumnFamilyHandle Family => family;

    public override bool Get(long key, out Entry entry)
    {
        if (_uncommitted.TryGetValue(key, out entry))
        {
            return !entry.IsTombstone;
        }

        byte[]? value = database.Get(keys.Spell(key), family);
        entry = value is null ? default : values.Read(value);
        return value is not null;
    }

    public override void Put(long key, Entry entry)
    {
        batch.Put(keys.Spell(key), values.Spell(entry), family);
        _uncommitted[key] = entry;
    }

    public override void Delete(long key)
    {
        batch.Delete(keys.Spell(key), family);
        _uncommitted[key] = Entry.Tombstone;
    }

    public override void Seek(long key) => Seek(key, _inTotalOrder);

    public override void SeekInPrefix(long key, long first, long last) => Seek(key, _inPrefix);

    public override bool Next(out long key, out Entry entry)
    {
        if (_mustAdvance)
        {
            _scan!.Next();
        }

        _mustAdvance = _scan!.Valid();
        key = _mustAdvance ? keys.Read(_scan.GetKeySpan()) : 0;
        entry = _mustAdvance ? values.Read(_scan.GetValueSpan()) : default;
        return _mustAdvance;
    }

    /// <summary>An open iterator would keep files and blocks that the engine has finished with.</summary>
    public void EndScan()
    {
        _scan?.Dispose();
        _scan = null;
    }

    public void ForgetUncommitted() => _uncommitted.Clear();

    private void Seek(long key, ReadOptions reading)
    {
        EndScan();
        _scan = database.NewIterator(family, reading).Seek(keys.Spell(key));
        _mustAdvance = false;
    }
}
