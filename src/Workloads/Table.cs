using IndexSim.Core;
using IndexSim.Core.Stores;
using IndexSim.Workloads.Keys;

namespace IndexSim.Workloads;

/// <summary>
/// A primary index and its secondary indexes. A row's tag is its version, and its secondary keys derive from that, so
/// reading a row is enough to delete its old secondary entries.
/// </summary>
internal sealed class Table : IDataset
{
    private readonly DataSettings _data;

    private readonly ChargedIndex _primary;
    private readonly ChargedIndex[] _secondaries;
    private readonly RealRows _realRows;
    private readonly ValueSizes? _sizes;
    private readonly int _smallestValue;

    // A blind write does not tell the engine whether its row exists, but live bytes depend on it.
    private readonly RowSet _live = new();
    private uint _version;

    // By how much each row's value exceeds the data's value size, and their sum. Empty until a size differs.
    private int[] _excess = [];
    private long _excessBytes;

    public Table(DatasetContext context)
    {
        _data = context.Data;
        Store = context.Store;
        Steps = context.Steps;
        Scale = context.Scale;
        Keys = new KeySpace(Scale.Shrink(_data.Rows), _data.LoadOrder, context.Seed);
        _sizes = _data.ValueDistribution == ValueDistribution.Fixed ? null : new ValueSizes(_data, context.Seed);
        _smallestValue = _data.SmallestValue;
        var primary = new IndexSpec("primary", _data.KeySize, _data.ValueSize, () => LiveRows)
        {
            LargestValue = _data.LargestValue,
        };
        _primary = new ChargedIndex(Store, primary, Steps);
        _secondaries = [.. _data.SecondaryIndexes.Select(OpenSecondary)];
        Indexes = [_primary.Index, .. _secondaries.Select(secondary => secondary.Index)];
        _realRows = new RealRows(context, table: 0, _data.Rows);
    }

    public IStore Store { get; }

    public KeySpace Keys { get; }

    public Steps Steps { get; }

    public Scale Scale { get; }

    public IReadOnlyList<IIndex> Indexes { get; }

    public long LiveRows => _live.Count;

    public long LiveBytes => (LiveRows * (_data.KeySize + _data.ValueSize)) + _excessBytes;

    public bool LoadNext()
    {
        if (_data.LoadOrder == LoadOrder.None || Keys.Added == Keys.Slots)
        {
            return false;
        }

        Insert(Keys.AddRow());
        return true;
    }

    /// <inheritdoc cref="IIndex.Expect"/>
    public bool Expect(Span<UpcomingCall> calls)
    {
        // A write has to find the row's old secondary keys.
        foreach (ref UpcomingCall call in calls)
        {
            call.Reads |= _secondaries.Length > 0;
        }

        return _primary.Index.Expect(calls);
    }

    public void Get(long row)
    {
        if (_primary.Get(Keys.KeyOf(row), out Entry entry))
        {
            Steps.Count(Counter.BytesReturned, _data.KeySize + entry.Length);
        }
    }

    /// <summary>A get that is part of a write, and so not of read amplification.</summary>
    public void GetForUpdate(long row) => _primary.Get(Keys.KeyOf(row), out _);

    public void GetAbsent(long row) => _primary.Get(Keys.KeyOf(row) + 1, out _);

    /// <summary>
    /// With <paramref name="rowsPerPrefix"/>, the scan ends with the rows that share its first key's prefix.
    /// </summary>
    public void Scan(long row, int length, int? rowsPerPrefix)
    {
        long start = Keys.KeyOf(row);
        long last = long.MaxValue;
        if (rowsPerPrefix is { } rows)
        {
            long firstSlot = Key.SlotOf(start) / rows * rows;
            last = Key.At(Math.Min(firstSlot + rows, int.MaxValue)) - 1;
            _primary.SeekInPrefix(start, Key.At(firstSlot), last);
        }
        else
        {
            _primary.Seek(start);
        }

        for (int i = 0; i < length; i++)
        {
            if (!_primary.Next(out long key, out Entry entry) || key > last)
            {
                break;
            }

            Steps.Count(Counter.BytesReturned, _data.KeySize + entry.Length);
        }
    }

    /// <summary>
    /// Without a <paramref name="length"/>, here and in the other writes, the value's size follows the data's settings.
    /// </summary>
    public void Put(long row, int? length = null) => Write(row, length, readFirst: _secondaries.Length > 0);

    public void Update(long row, int? length = null) => Write(row, length, readFirst: true);

    public void Insert(long row, int? length = null)
    {
        // After an empty start, a put may have created the row before its turn to be inserted.
        bool exists = _live.Contains(row);
        Write(row, length, readFirst: _secondaries.Length > 0 && exists, isNew: !exists);
    }

    public void Delete(long row)
    {
        _realRows.LockDrawn(row);
        long key = Keys.KeyOf(row);
        Entry old = default;
        bool found = _secondaries.Length > 0 && _primary.Get(key, out old);
        _primary.Delete(key);
        int loggedBytes = _data.KeySize;
        if (found)
        {
            loggedBytes += old.Length;
            for (int i = 0; i < _secondaries.Length; i++)
            {
                _secondaries[i].Delete(SecondaryKey(i, old.Tag));
            }
        }

        Store.LogRow(loggedBytes);
        Steps.Count(Counter.BytesPut, _data.KeySize);
        _live.Remove(row);
        SetExcess(row, 0);
    }

    // The version makes the key unique, as the primary key does in a real secondary index.
    private static long SecondaryKey(int index, uint version) =>
        Key.At(Hash.Below(Hash.Mix(index, version), Key.Slots), version);

    private ChargedIndex OpenSecondary(SecondaryIndexSettings index, int number)
    {
        int keySize = index.KeySize + _data.KeySize;
        var spec = new IndexSpec($"secondary {number + 1}", keySize, 0, () => LiveRows, _data.KeySize);
        return new ChargedIndex(Store, spec, Steps);
    }

    private int NextValueSize() => _sizes?.Next() ?? _data.ValueSize;

    private void Write(long row, int? givenLength, bool readFirst, bool isNew = false)
    {
        if (!isNew)
        {
            _realRows.LockDrawn(row);
        }
        long key = Keys.KeyOf(row);
        Entry old = default;
        bool found = readFirst && _primary.Get(key, out old);
        int length = givenLength is { } given ? Math.Max(given, _smallestValue) : NextValueSize();
        _version++;
        var entry = new Entry(length, _version);
        if (isNew)
        {
            _primary.Insert(key, entry);
        }
        else
        {
            _primary.Put(key, entry);
        }

        for (int i = 0; i < _secondaries.Length; i++)
        {
            if (found)
            {
                _secondaries[i].Delete(SecondaryKey(i, old.Tag));
            }

            _secondaries[i].Put(SecondaryKey(i, _version), default);
        }

        int oldRowBytes = found ? _data.KeySize + old.Length : 0;
        int newRowBytes = _data.KeySize + length;
        Store.LogRow(oldRowBytes + newRowBytes);
        Steps.Count(Counter.BytesPut, newRowBytes);
        _live.Add(row);
        SetExcess(row, length - _data.ValueSize);
    }

    private void SetExcess(long row, int excess)
    {
        if (excess != 0 || row < _excess.Length)
        {
            Arrays.Reserve(ref _excess, (int)row + 1);
            _excessBytes += excess - _excess[row];
            _excess[row] = excess;
        }
    }
}
