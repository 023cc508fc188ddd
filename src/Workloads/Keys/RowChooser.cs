using IndexSim.Core;

namespace IndexSim.Workloads;

/// <summary>
/// Chooses the row for each operation. A miniature draws a rank from the full-size distribution and divides it by the
/// scale; drawing from a smaller Zipf would change the skew.
/// </summary>
internal sealed class RowChooser(
    MixSettings settings,
    KeySpace keys,
    Scale scale,
    RandomStream random,
    long expectedInserts
)
{
    // YCSB's ScrambledZipfianGenerator draws from this many items, whatever the number of records.
    private const long YcsbItems = 10_000_000_000;

    private readonly Zipf _zipf = new(settings.Theta);

    // YCSB fixes its modulus at the start, with room for twice the inserts that it expects.
    private readonly long _ycsbRows = keys.Rows + (2 * expectedInserts);
    private readonly KeyRangeChooser? _ranges =
        settings.Distribution == Distribution.KeyRanges ? new(settings.KeyRanges, keys, scale) : null;
    private long _place;

    public long Next() =>
        settings.Distribution switch
        {
            Distribution.Uniform => random.NextBelow(keys.Rows),
            Distribution.Zipfian => Scatter(Rank(keys.Rows)),
            Distribution.Latest => keys.Added == 0 ? 0 : keys.Added - 1 - Rank(keys.Added),
            Distribution.Hotspot => Hotspot(),
            Distribution.Sequential => keys.RowAt(_place++),
            Distribution.KeyRanges => keys.RowAt(_ranges!.NextPlace(random)),
            _ => YcsbZipfian(),
        };

    // FNV-1a over the value's eight bytes, lowest first, made positive, as in YCSB's Utils.fnvhash64.
    internal static long Fnv(long value)
    {
        ulong hash = 0xCBF29CE484222325;
        for (int shift = 0; shift < 64; shift += 8)
        {
            hash = (hash ^ (byte)(value >> shift)) * 1099511628211;
        }

        return ((long)hash < 0 ? -(long)hash : (long)hash) & long.MaxValue;
    }

    private long Rank(long rows) => _zipf.Next(random, rows * scale.Factor) / scale.Factor;

    private long Scatter(long rank) => rank < keys.Slots ? keys.HotOrder.Forward(rank) : rank;

    // As in YCSB, the hot rows are the first to be loaded: adjacent after a sequential load, scattered after a random
    // one.
    private long Hotspot()
    {
        long hot = Math.Max(1, (long)(keys.Rows * settings.HotRows));
        return hot == keys.Rows || random.NextShare() < settings.HotOperations
            ? random.NextBelow(hot)
            : hot + random.NextBelow(keys.Rows - hot);
    }

    private long YcsbZipfian()
    {
        while (true)
        {
            long row = Fnv(_zipf.Next(random, YcsbItems) / scale.Factor) % _ycsbRows;
            if (row < keys.Rows)
            {
                return row;
            }
        }
    }
}
