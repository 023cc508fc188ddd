using IndexSim.Core;

namespace IndexSim.Models.Sqlite;

/// <summary>
/// A table whose primary key is not an integer. Its rows lie in the order of their arrival, under rowids that count up,
/// and an index leads from each key to its rowid.
/// </summary>
internal sealed class KeyedTable(SqliteDatabase database, IndexSpec spec) : IIndex, ISelfChecking
{
    private readonly SqliteTree _rows = database.Open(database.Formats.KeyedRows(spec.KeySize));
    private readonly SqliteTree _keys = database.Open(database.Formats.Index(spec.KeySize, primaryKeySize: 0));
    private uint _lastRowid;

    public bool Get(long key, out Entry entry) => _keys.Get(key, out entry) && _rows.Get(RowOf(entry), out entry);

    public void Put(long key, Entry entry)
    {
        if (!_keys.Get(key, out Entry pointer))
        {
            pointer = new Entry(0, ++_lastRowid, EntryKind.Reference);
            _keys.Put(key, pointer);
        }

        _rows.Put(RowOf(pointer), entry);
    }

    public void Delete(long key)
    {
        if (_keys.Get(key, out Entry pointer))
        {
            _keys.Delete(key);
            _rows.Delete(RowOf(pointer));
        }
    }

    public void Seek(long key) => _keys.Seek(key);

    public bool Next(out long key, out Entry entry) =>
        _keys.Next(out key, out entry) && _rows.Get(RowOf(entry), out entry);

    /// <summary>The shape of the rows' tree. A get spends its one read there, so the index has to be cached.</summary>
    public IndexShape Describe()
    {
        IndexShape rows = _rows.Describe();
        return rows with { CacheNeeded = rows.CacheNeeded + _keys.Describe().Levels.Sum(level => level.Bytes) };
    }

    public IReadOnlyList<PictureRow> Draw() => _keys.Draw();

    public void CheckInvariants()
    {
        _keys.CheckInvariants();
        _rows.CheckInvariants();
    }

    private static long RowOf(Entry pointer) => Key.At(pointer.Tag);
}
