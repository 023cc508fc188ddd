using IndexSim.Core;

namespace IndexSim.Models.Postgres.Heaps;

/// <summary>
/// A table's tuples: a header, the key, the indexed fields, and a last column with the rest of the value, which is the
/// payload.
/// </summary>
internal sealed class TupleLayout(Instance instance, IndexSpec spec)
{
    private int _payloadOffset = new Column(spec.KeySize).StoredBytes;

    /// <summary>The bytes of a value that are indexed fields.</summary>
    public int IndexedBytes { get; private set; }

    public void AddField(Column field)
    {
        _payloadOffset = Align(_payloadOffset, field.Alignment) + field.StoredBytes;
        IndexedBytes += field.Size;
    }

    /// <summary>What the columns take with a value of this length. A long payload is aligned.</summary>
    public int ColumnBytes(int length)
    {
        int payload = Math.Max(0, length - IndexedBytes);
        int longerLength = instance.Layout.LengthOverhead(payload);
        return Align(_payloadOffset, 1 + longerLength) + longerLength + payload;
    }

    /// <summary>The same with the header and padding, but without the line pointer.</summary>
    public int TupleBytes(int length) =>
        Math.Max(1, instance.Heap.RowBytes(ColumnBytes(length)) - instance.Heap.HeapSlotSize);

    /// <summary>The payload of some tuples, if each has the padding of a typical one.</summary>
    public int PayloadIn(int bytes, int tuples)
    {
        int rest = TupleBytes(spec.ValueSize) - (spec.ValueSize - IndexedBytes);
        return Math.Max(0, bytes - (tuples * rest));
    }

    private int Align(int offset, int to) => (int)Size.RoundUp(offset, Math.Min(to, instance.Heap.RowAlignment));
}
