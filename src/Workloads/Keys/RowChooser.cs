using IndexSim.Core;

namespace IndexSim.Workloads.Keys;

/// <summary>
/// Chooses the row for each operation. A miniature draws a rank from the full-size distribution and divides it by the
/// scale; drawing from a smaller Zipf would change the skew.
/// </summary>
internal sealed class RowChooser(
    MixSettings settings,
    KeySpace keys,
    Scale scale,
    Steps steps,
    RandomStream random,
    long expectedInserts
)
{
    // YCSB's ScrambledZipfianGenerator draws from this many items, whatever the number of records.
    private const long YcsbItems = 10_000_000_000;

    // Both are fixed by the definition of the 64-bit FNV hash.
    private const ulong FnvOffsetBasis = 0xCBF29CE484222325;
    private const ulong FnvPrime = 1099511628211;

    private readonly Zipf _zipf = new(settings.Theta);

    // YCSB fixes its modulus at the start, with room for twice the inserts that it expects.
    private readonly long _ycsbRows = keys.Rows + (2 * expectedInserts);
    private readonly KeyRangeChooser? _ranges =
        settings.Distribution == Distribution.KeyRanges ? new(settings.KeyRanges, keys, scale) : null;
    private long _place;

    /// <summary>Whether a draw also sets <see cref="Steps.ScatteredKey"/>.</summary>
    public bool Scatters => settings.Distribution is Distribution.Zipfian or Distribution.YcsbZipfian;

    public long Next() =>
        settings.Distribution switch
        {
            Distribution.Uniform => random.NextBelow(keys.Rows),
            Distribution.Zipfian => Scatter(ScatteredRank(keys.Rows * scale.Factor)),
            Distribution.Latest => Latest(),
            Distribution.Recent => Recent(),
            Distribution.Hotspot => Hotspot(),
            Distribution.Sequential => keys.RowAt(_place++),
            Distribution.KeyRanges => keys.RowAt(_ranges!.NextPlace(random)),
            _ => YcsbZipfian(),
        };

    // FNV-1a over the value's eight bytes, lowest first, made positive, as in YCSB's Utils.fnvhash64.
    internal static long Fnv(long value)
    {
        ulong hash = FnvOffsetBasis;
        for (int shift = 0; shift < 64; shift += 8)
        {
            hash = (hash ^ (byte)(value >> shift)) * FnvPrime;
        }

        // The most negative number is its own negation, so the sign bit is cleared as well.
        long signed = (long)hash;
        long magnitude = signed < 0 ? -signed : signed;
        return magnitude & long.MaxValue;
    }

    private long Rank(long rows) => _zipf.Next(random, rows * scale.Factor) / scale.Factor;

    private long ScatteredRank(long realItems)
    {
        (long rank, steps.ScatteredKey) = Math.DivRem(_zipf.Next(random, realItems), scale.Factor);
        steps.IsScattered = true;
        return rank;
    }

    private long Latest() => keys.Added == 0 ? 0 : keys.Added - 1 - Rank(keys.Added);

    // An exponential age that wraps round is still exponential, cut off at the oldest row.
    private long Recent()
    {
        long age = (long)random.NextExponential(settings.HotRows * keys.Slots);
        return keys.Added == 0 ? 0 : keys.Added - 1 - (age % keys.Added);
    }

    private long Scatter(long rank) => rank < keys.Slots ? keys.HotOrder.Forward(rank) : rank;

    // As in YCSB, the hot rows are the first to be loaded: adjacent after a sequential load, scattered after a random
    // one.
    private long Hotspot()
    {
        long hotRows = Math.Max(1, (long)(keys.Rows * settings.HotRows));
        if (hotRows == keys.Rows || random.NextShare() < settings.HotOperations)
        {
            return random.NextBelow(hotRows);
        }

        return hotRows + random.NextBelow(keys.Rows - hotRows);
    }

    // YCSB draws again if the row has yet to be inserted. Under a steep skew that could go on for hours.
    private long YcsbZipfian()
    {
        const int MostDraws = 100;
        long row;
        int draws = 0;
        do
        {
            row = Fnv(ScatteredRank(YcsbItems)) % _ycsbRows;
            draws++;
        } while (row >= keys.Rows && draws < MostDraws);

        return row % keys.Rows;
    }
}
