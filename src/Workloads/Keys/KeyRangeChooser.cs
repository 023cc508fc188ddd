using IndexSim.Core;

namespace IndexSim.Workloads;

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
        double sum = 0;
        _cumulativeWeights =
        [
            .. Enumerable
                .Range(1, count)
                .Select(i => sum += (settings.A * Math.Exp(settings.B * i)) + (settings.C * Math.Exp(settings.D * i))),
        ];

        // As in db_bench, the seed plays no part, so every phase has the same hot ranges.
        _order = new Permutation(count, new RandomStream(0, "key ranges"));
    }

    /// <summary>A place in key order.</summary>
    public long NextPlace(RandomStream random)
    {
        int found = Array.BinarySearch(_cumulativeWeights, random.NextShare() * _cumulativeWeights[^1]);
        long range = _order.Forward(found < 0 ? ~found : found);
        long offset = random.NextBelow(_keysPerRange);
        if (_settings.KeyA > 0 && _settings.KeyB > 0)
        {
            double rank = Math.Ceiling(Math.Pow((double)offset / _keysPerRange / _settings.KeyA, 1 / _settings.KeyB));
            offset = Hash.Below(
                Hash.Mix(1, BitConverter.DoubleToInt64Bits(Math.Floor(rank / _scale.Factor))),
                _keysPerRange
            );
        }

        return (range * _keysPerRange) + offset;
    }
}
