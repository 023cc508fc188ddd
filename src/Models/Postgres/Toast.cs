using IndexSim.Core;
using IndexSim.Models.Postgres.Heaps;

namespace IndexSim.Models.Postgres;

/// <summary>
/// Keeps a table's tuples within a quarter of a page. A larger value is compressed, and if that is not enough it is cut
/// into chunks. Those are the rows of a second table, which has its own index and its own vacuum.
/// </summary>
internal sealed class Toast
{
    private const int TuplesPerPage = 4;

    // What a tuple keeps of a value that is stored apart, and the word that gives a compressed value's full length.
    private const int Pointer = 17;
    private const int RawLength = 4;

    // A chunk's key is the value's id and its own number.
    private const int ChunkKey = 8;

    private readonly Instance _instance;
    private readonly IndexSpec _spec;
    private readonly TupleLayout _tuples;
    private readonly Compressor _codec;
    private readonly int _largestColumns;
    private readonly int _chunkSize;
    private VersionedTable? _chunks;
    private int[] _valueOfRow = [];
    private int _values;

    public Toast(Instance instance, IndexSpec spec, TupleLayout tuples)
    {
        HeapSettings heap = instance.Heap;
        _instance = instance;
        _spec = spec;
        _tuples = tuples;
        _codec = new Compressor(instance.Versions.ToastCompression, spec, instance.Store.Context);
        int usable = instance.Layout.PageSize - (heap.HeapPageOverhead ?? instance.Pool.Settings.PageOverhead);
        int largestTuple = ((usable / TuplesPerPage) - heap.HeapSlotSize) / heap.RowAlignment * heap.RowAlignment;
        _largestColumns = largestTuple - (int)Math.Ceiling(heap.HeapRowOverhead);
        _chunkSize = _largestColumns - ChunkKey - instance.Layout.LongValueOverhead;
    }

    // Indexed fields stay in the tuple.
    private int IndexedBytes => _tuples.IndexedBytes;

    /// <summary>Whether a value of this length is too large to be stored as it is.</summary>
    public bool Applies(int length) =>
        _tuples.ColumnBytes(length) > _largestColumns && length > IndexedBytes + Pointer && _chunkSize > 0;

    /// <summary>Stores a row's value, and returns how many of its bytes go in the tuple.</summary>
    public int Store(int row, int length)
    {
        if (!Applies(length))
        {
            return length;
        }

        _codec.ChargeCompression(length);
        if (IsApart(length))
        {
            StoreChunks(row, Compressed(length));
        }

        return BytesInTuple(length);
    }

    public int BytesInTuple(int length)
    {
        if (!Applies(length))
        {
            return length;
        }

        return IndexedBytes + (IsApart(length) ? Pointer : Compressed(length));
    }

    public void Read(int row, int length)
    {
        if (IsApart(length))
        {
            _chunks!.SeekInPrefix(FirstChunk(row), FirstChunk(row), LastChunk(row));
            while (_chunks.Next(out _, out _)) { }
        }

        if (Applies(length) && Compressed(length) < length - IndexedBytes)
        {
            _codec.ChargeDecompression(length);
        }
    }

    public void Discard(int row, int length)
    {
        if (IsApart(length))
        {
            _chunks!.DeleteRange(FirstChunk(row), LastChunk(row));
        }
    }

    public void CheckInvariants() => _chunks?.CheckInvariants();

    private void StoreChunks(int row, int bytes)
    {
        Arrays.Reserve(ref _valueOfRow, row + 1);
        _values++;
        _valueOfRow[row] = _values;
        _chunks ??= OpenChunks();
        for (int chunk = 0; chunk * _chunkSize < bytes; chunk++)
        {
            _chunks.InsertChunk(
                Key.At(_values, chunk),
                new Entry(Math.Min(_chunkSize, bytes - (chunk * _chunkSize)), 0)
            );
        }
    }

    private int Compressed(int length)
    {
        int payload = length - IndexedBytes;
        return _codec.Keep(payload, RawLength + _codec.OfValues(payload));
    }

    private bool IsApart(int length) =>
        Applies(length) && _tuples.ColumnBytes(IndexedBytes + Compressed(length)) > _largestColumns;

    private long FirstChunk(int row) => Key.At(_valueOfRow[row]);

    private long LastChunk(int row) => Key.At(_valueOfRow[row] + 1) - 1;

    private VersionedTable OpenChunks()
    {
        // Chunks of a compressed value shrink no further in a page image.
        bool areCompressed = _codec.Keep(_chunkSize, _codec.OfValues(_chunkSize)) < _chunkSize;
        var spec = new IndexSpec($"{_spec.Name} toast", ChunkKey, _chunkSize, _spec.LiveRows)
        {
            CompressesTo = areCompressed ? 1 : _spec.CompressesTo,
        };
        return new VersionedTable(_instance, spec, fill: 1);
    }
}
