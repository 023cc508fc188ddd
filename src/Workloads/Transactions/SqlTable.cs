using IndexSim.Core;
using IndexSim.Workloads.Keys;

namespace IndexSim.Workloads.Transactions;

/// <summary>
/// A table as SQL uses it: a write reads the row, and changes only the indexes whose columns it touches.
/// </summary>
internal sealed class SqlTable
{
    private readonly IStore _store;
    private readonly Steps _steps;
    private readonly RandomStream _random;
    private readonly ChargedIndex _primary;
    private readonly Secondary[] _secondaries;
    private readonly int _valueSize;
    private readonly long _slots;
    private uint _version;

    public SqlTable(TableSettings settings, int copies, int number, long slots, DatasetContext context)
    {
        _slots = slots;
        _store = context.Store;
        _steps = context.Steps;
        _random = new RandomStream(context.Seed, $"table {number}");
        int keySize = settings.KeySize ?? context.Data.KeySize;
        _valueSize = settings.ValueSize ?? context.Data.ValueSize;
        RowSize = keySize + _valueSize;
        long rows = Math.Max(1, (long)(context.Data.Rows * settings.Rows / copies));
        LoadOrder order = context.Data.LoadOrder == LoadOrder.Random ? LoadOrder.Random : LoadOrder.Sequential;
        Keys = new KeySpace(context.Scale.Shrink(rows), order, context.Seed + number);
        RealRows = new RealRows(context, number, rows);
        var primary = new IndexSpec(settings.Name, keySize, _valueSize, () => LiveRows)
        {
            Slots = slots,
            IsDeclared = settings.PrimaryKey,
            BytesUpdated = settings.BytesUpdated,
            CompressesTo = settings.CompressesTo,
            HeapFill = settings.HeapFill,
        };
        _primary = new ChargedIndex(_store, primary, _steps);
        _secondaries = [.. settings.Indexes.Select(index => OpenSecondary(index, keySize, rows, context.Scale))];
    }

    public KeySpace Keys { get; }

    public RealRows RealRows { get; }

    public int RowSize { get; }

    public long LiveRows { get; private set; }

    public IEnumerable<IIndex> Indexes =>
        _secondaries.Select(secondary => secondary.Index).Prepend(_primary).Select(charged => charged.Index);

    public void Get(long row)
    {
        if (_primary.Get(Keys.KeyOf(row), out _))
        {
            _steps.Count(Counter.BytesReturned, RowSize);
        }
    }

    /// <summary>Returns how many rows there were.</summary>
    public int Scan(long row, int length)
    {
        _primary.Seek(Keys.KeyOf(row));
        int count = 0;
        while (count < length && _primary.Next(out _, out _))
        {
            count++;
        }

        _steps.Count(Counter.BytesReturned, (double)count * RowSize);
        return count;
    }

    /// <summary>
    /// Reads entries from a row's indexed value on, and each one's row unless the index covers the query.
    /// </summary>
    public void ScanIndex(int index, long row, int length)
    {
        Secondary secondary = _secondaries[index];
        int firstValue = row < secondary.Fields.Length ? secondary.Fields[row] : 0;
        if (length == 1)
        {
            secondary.Index.SeekValue(Key.At(firstValue));
        }
        else
        {
            secondary.Index.Seek(Key.At(firstValue));
        }
        for (int i = 0; i < length; i++)
        {
            if (!secondary.Index.Next(out long key, out Entry entry))
            {
                break;
            }

            if (entry.Length > 0)
            {
                _steps.Count(Counter.BytesReturned, secondary.KeySize + entry.Length);
            }
            else
            {
                // The low half of a secondary key is its row.
                Get((uint)key);
            }
        }
    }

    /// <param name="row">The new row.</param>
    /// <param name="isAscending">Whether its entries go to the ends of the secondary indexes.</param>
    public void Insert(long row, bool isAscending = false)
    {
        _primary.Insert(Keys.KeyOf(row), new Entry(_valueSize, 0));
        foreach (Secondary secondary in _secondaries)
        {
            secondary.Add(
                row,
                isAscending ? Math.Min(secondary.Values + row, _slots - 1) : _random.NextBelow(secondary.Values)
            );
        }

        LiveRows++;
        Changed(RowSize, images: 1);
    }

    public void Put(long row)
    {
        _version++;
        _primary.Put(Keys.KeyOf(row), new Entry(_valueSize, _version));
        Changed(RowSize, images: 1);
    }

    /// <param name="row">The row, which may be gone.</param>
    /// <param name="index">The index whose columns change, or -1.</param>
    /// <param name="increments">Whether they go up by one.</param>
    public void Update(long row, int index, bool increments)
    {
        if (!_primary.Get(Keys.KeyOf(row), out Entry old))
        {
            return;
        }

        // The tag is the version of the columns that no index has.
        _primary.Put(Keys.KeyOf(row), new Entry(_valueSize, index >= 0 ? old.Tag : old.Tag + 1));
        if (index >= 0)
        {
            Secondary secondary = _secondaries[index];
            secondary.Remove(row);
            long value = increments ? (secondary.Fields[row] + 1) % _slots : _random.NextBelow(secondary.Values);
            secondary.Add(row, value);
        }

        Changed(RowSize, images: 2);
    }

    public void Delete(long row)
    {
        if (!_primary.Get(Keys.KeyOf(row), out _))
        {
            return;
        }

        _primary.Delete(Keys.KeyOf(row));
        foreach (Secondary secondary in _secondaries)
        {
            secondary.Remove(row);
        }

        LiveRows--;
        Changed(RowSize - _valueSize, images: 1);
    }

    private Secondary OpenSecondary(IndexSettings settings, int primaryKeySize, long rows, Scale scale)
    {
        int keySize = settings.KeySize + primaryKeySize;
        var spec = new IndexSpec(settings.Name, keySize, settings.CoveredSize, () => LiveRows, primaryKeySize)
        {
            Slots = _slots,
            HasRepeatedKeys = settings.Repeats || settings.Values is not null,
        };
        var index = new ChargedIndex(_store, spec, _steps);
        long values = Math.Min(scale.Shrink(settings.Values ?? rows), _slots / 2);
        return new Secondary(index, values, new Entry(settings.CoveredSize, 0), keySize);
    }

    private void Changed(int bytesPut, int images)
    {
        _steps.Count(Counter.BytesPut, bytesPut);
        _store.LogRow(images * RowSize);
    }

    private sealed record Secondary(ChargedIndex Index, long Values, Entry Entry, int KeySize)
    {
        private int[] _fields = [];

        /// <summary>
        /// Each row's indexed value, which stands for the columns that a real engine reads from the row.
        /// </summary>
        public int[] Fields => _fields;

        public void Add(long row, long field)
        {
            Arrays.Reserve(ref _fields, (int)row + 1);
            _fields[row] = (int)field;
            Index.Put(Key.At(field, row), Entry);
        }

        public void Remove(long row) => Index.Delete(Key.At(_fields[row], row));
    }
}
