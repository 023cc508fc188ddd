using System.Numerics;
using IndexSim.Core;
using IndexSim.Core.Units;
using IndexSim.Models.Hashing.Gdbm;

namespace IndexSim.Models.Miniatures;

/// <summary>How a GNU dbm file shrinks. Its buckets keep their size, so it has fewer of them.</summary>
internal sealed class GdbmMiniature(StoreContext context) : Miniature(context)
{
    /// <summary>
    /// A split writes the whole directory, which is larger by the scale, so a miniature writes its own that many times.
    /// </summary>
    public long DirectoryCopies => Scale.Factor;

    /// <summary>The directory starts at one block, and is in proportion only once buckets have filled that.</summary>
    public static long MaxScale(GdbmSettings settings, DataSettings data)
    {
        long firstDirectory = settings.BlockSize / GdbmSettings.AddressSize;
        return Math.Max(1, data.Rows / settings.SlotsPerBucket / firstDirectory);
    }

    /// <summary>The cache that GNU dbm takes for each byte given. It rounds the buckets up to a power of two.</summary>
    public double CacheRounding(ScaledBytes given, int blockSize)
    {
        const int FewestBuckets = 4;
        double real = Math.Max(1, AtFullSize(given));
        ulong buckets = Math.Max(FewestBuckets, (ulong)(real / blockSize));
        return (double)BitOperations.RoundUpToPowerOf2(buckets) * blockSize / real;
    }
}
