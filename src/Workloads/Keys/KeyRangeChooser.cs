using IndexSim.Core;

namespace IndexSim.Workloads.Keys;

/// <summary>
/// Chooses as mixgraph does: a range of adjacent keys by its weight, then a rank by a power law, hashed onto the range.
/// </summary>
internal sealed class KeyRangeChooser
{
    private readonly KeyRangeSettings _settings;
    private readonly Scale _scale;
    private readonly double[] _cumulativeWeights;
    private readonly Permutation _order;
    private readonly long _keysPerRange;

    public KeyRangeChooser(KeyRangeSettings settings, KeySpace keys, Scale scale)
    {
        int count = (int)Math.Min(settings.Count, keys.Slots);
        _settings = settings;
        _scale = scale;
        _keysPerRange = keys.Slots / count;
        _cumulativeWeights = new double[count];
        double sum = 0;
        for (int i = 1; i <= count; i++)
        {
            sum += (settings.A * Math.Exp(settings.B * i)) + (settings.C * Math.Exp(settings.D * i));
            _cumulativeWeights[i - 1] = sum;
        }

        // As in db_bench, the seed plays no part, so every phase has the same hot ranges.
        _order = new Permutation(count, new RandomStream(0, "key ranges"));
    }

    /// <summary>A place in key order.</summary>
    public long NextPlace(RandomStream random)
    {
        long range = NextRange(random);
        long offset = NextOffset(random);
        return (range * _keysPerRange) + offset;
    }

    private long NextRange(RandomStream random)
    {
        double draw = random.NextShare() * _cumulativeWeights[^1];
        int found = Array.BinarySearch(_cumulativeWeights, draw);
        int rank = found < 0 ? ~found : found;
        return _order.Forward(rank);
    }

    private long NextOffset(RandomStream random)
    {
        long uniform = random.NextBelow(_keysPerRange);
        bool isSkewed = _settings.KeyA > 0 && _settings.KeyB > 0;
        if (!isSkewed)
        {
            return uniform;
        }

        // The n hottest keys get a share of keyA n^keyB, which is solved for n.
        double share = (double)uniform / _keysPerRange;
        double rank = Math.Ceiling(Math.Pow(share / _settings.KeyA, 1 / _settings.KeyB));
        double miniatureRank = Math.Floor(rank / _scale.Factor);
        ulong hash = Hash.Mix(1, BitConverter.DoubleToInt64Bits(miniatureRank));
        return Hash.Below(hash, _keysPerRange);
    }
}
