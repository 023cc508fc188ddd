using IndexSim.Core;

namespace IndexSim.Models.InnoDb;

/// <summary>
/// What zlib leaves of one index's records. The constants were measured with zlib at level 6, on pages whose keys are
/// counters and whose values are made as db_bench makes them.
/// </summary>
internal sealed class ZlibSize
{
    // The stream's header, checksum and Huffman codes.
    private const int StreamOverhead = 80;

    // A counter differs from its neighbour's in a byte or two, and the rest of it is a repeat.
    private const double CounterKey = 4.6;

    // Each 100 B of a value has a repeat, and naming it takes nearly 2 B.
    private const double RepeatsPerByte = 0.0187;

    private readonly double _key;
    private readonly double _valueShare;
    private readonly double _fields;

    public ZlibSize(IndexSpec spec, DataSettings data, Codec codec)
    {
        if (spec.CompressesTo is { } shareOfRow)
        {
            _key = spec.KeySize * shareOfRow;
            _valueShare = shareOfRow;
            return;
        }

        _valueShare = data.StatedShare(codec) ?? Math.Min(1, data.CompressesTo + RepeatsPerByte);

        // Indexed fields are random, so they keep their size, both in the row and in their own index.
        int fieldInKey = spec.IsSecondary ? spec.KeySize - spec.PrimaryKeySize : 0;
        _key = Math.Min(spec.KeySize, fieldInKey + CounterKey);
        bool hasFields = !spec.IsSecondary && data.StatedShare(codec) is null;
        _fields = hasFields ? data.SecondaryIndexes.Sum(index => index.KeySize) : 0;
    }

    public double OfPage(int records, int valueBytes)
    {
        double random = Math.Min(valueBytes, records * _fields);
        return (records * _key) + random + OfValue(valueBytes - random);
    }

    public double OfValue(double length) => StreamOverhead + (length * _valueShare);
}
