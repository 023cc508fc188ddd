using IndexSim.Core;
using LightningDB;

namespace IndexSim.Referee.Engines.Lmdb;

/// <summary>One of LMDB's databases, as a workload's index.</summary>
/// <param name="engine">Gives the transactions.</param>
/// <param name="spec">The index.</param>
/// <param name="values">Makes its values.</param>
/// <param name="appends">Whether a row whose key is above all others is put with MDB_APPEND.</param>
internal sealed class DatabaseIndex(RealLmdb engine, IndexSpec spec, ValueFormat values, bool appends) : RealIndex
{
    private readonly KeyFormat _keys = new(spec);
    private LightningCursor? _cursor;
    private bool _isAtFirst;
    private byte[] _copy = [];

    /// <summary>It is opened again with each environment.</summary>
    public LightningDatabase Database { get; set; } = null!;

    public override bool Get(long key, out Entry entry)
    {
        (MDBResultCode code, _, MDBValue value) = engine.Reader.Get(Database, _keys.Spell(key));
        bool found = RealLmdb.Check(code);
        entry = found ? Fetch(value) : default;
        return found;
    }

    public override void Put(long key, Entry entry)
    {
        ReadOnlySpan<byte> value = values.Spell(entry);

        // LMDB refuses to append a key that is not the highest, before it has changed anything.
        MDBResultCode code = MDBResultCode.KeyExist;
        if (appends && !spec.IsSecondary)
        {
            code = engine.Writer.Put(Database, _keys.Spell(key), value, PutOptions.AppendData);
        }

        RealLmdb.Check(code == MDBResultCode.KeyExist ? engine.Writer.Put(Database, _keys.Spell(key), value) : code);
    }

    public override void Delete(long key) => RealLmdb.Check(engine.Writer.Delete(Database, _keys.Spell(key)));

    public override void Seek(long key)
    {
        EndScan();
        _cursor = engine.Reader.CreateCursor(Database);
        _isAtFirst = true;
        if (!RealLmdb.Check(_cursor.SetRange(_keys.Spell(key))))
        {
            EndScan();
        }
    }

    public override bool Next(out long key, out Entry entry)
    {
        (key, entry) = (0, default);
        if (_cursor is null)
        {
            return false;
        }

        (MDBResultCode code, MDBValue found, MDBValue value) = _isAtFirst ? _cursor.GetCurrent() : _cursor.Next();
        _isAtFirst = false;
        if (!RealLmdb.Check(code))
        {
            return false;
        }

        (key, entry) = (_keys.Read(found.AsSpan()), Fetch(value));
        return true;
    }

    public void EndScan()
    {
        _cursor?.Dispose();
        _cursor = null;
    }

    // LMDB returns only the value's address, and its pages are read when the application uses it.
    private Entry Fetch(MDBValue value)
    {
        ReadOnlySpan<byte> bytes = value.AsSpan();
        Arrays.Reserve(ref _copy, bytes.Length);
        bytes.CopyTo(_copy);
        return values.Read(bytes);
    }
}
