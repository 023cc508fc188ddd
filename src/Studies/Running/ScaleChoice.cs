using System.Numerics;
using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Models;

namespace IndexSim.Studies;

/// <summary>Picks a miniature's scale, and says when one cannot be trusted.</summary>
internal static class ScaleChoice
{
    // What an automatic scale aims for: a few seconds a case.
    private const double EntryBudget = 1e6;
    private const double OperationBudget = 8e6;
    private const double ByteBudget = 16e9;

    // Sizing runs each of many candidates at several rates, so it aims for this many times less.
    private const double Coarsening = 2;

    // Past this many entries, a coarser miniature is better than one that takes gigabytes.
    private const double MostEntriesToAimFor = 32e6;

    // Below these, a miniature's counts and its cache are too coarse.
    private const int FewestRows = 16_000;
    private const int SmallestCache = Size.MiB;

    public static long Automatic(IEnumerable<CaseSpec> specs, bool isCoarse)
    {
        static long PowerOfTwoAbove(double value) =>
            (long)BitOperations.RoundUpToPowerOf2((ulong)Math.Clamp(Math.Ceiling(value), 1, 1e15));
        double entries = specs.Max(spec => CaseSize.Grown(spec).Entries);
        double bytes = specs.Max(CaseSize.Bytes);
        long wanted = PowerOfTwoAbove(
            new[] { entries / EntryBudget, specs.Max(CaseSize.Effort) / OperationBudget, bytes / ByteBudget }.Max()
                * (isCoarse ? Coarsening : 1)
        );
        long Largest(bool coarse) =>
            1L << BitOperations.Log2((ulong)specs.Min(spec => LargestFaithfulScale(spec, coarse)));
        long faithful = Largest(isCoarse || entries / Largest(coarse: false) > MostEntriesToAimFor / 2);
        return Math.Max(
            Math.Min(wanted, faithful),
            PowerOfTwoAbove(Math.Max(entries / MostEntriesToAimFor, 4 * bytes / Limits.SimulatedBytes))
        );
    }

    /// <summary>
    /// The largest error in counts and throughput that was measured on flash at scale 32, in docs/performance.md.
    /// </summary>
    /// <remarks>
    /// Where a run falls in a tiered LSM's cycle is left out, since a figure's confidence interval covers that.
    /// </remarks>
    public static double Error(CaseSpec spec) =>
        spec.Scale == Scale.Full ? 0
        : spec.Engine is FractalSettings ? 0.16
        : 0.06;

    public static IEnumerable<string> Warnings(CaseSpec spec, bool isCoarse)
    {
        long scale = spec.Scale.Factor;
        long faithful = LargestFaithfulScale(spec, isCoarse);
        if (scale > faithful)
        {
            yield return $"Scale {scale:N0} is above the {faithful:N0} at which this case's files, "
                + "cache and erase blocks still behave like the real ones.";
        }

        if (scale > 1 && spec.Engine is FractalSettings)
        {
            yield return "A miniature of a fractal tree writes too little: "
                + $"{Error(spec):0%} less than the full size, where the two were compared.";
        }

        if (scale > 1 && Unchecked(spec).ToArray() is { Length: > 0 } features)
        {
            yield return $"Miniatures have not been compared with full-size runs for {string.Join(" or ", features)}. "
                + "To check this one, run it at a smaller run.scale too.";
        }
    }

    private static long LargestFaithfulScale(CaseSpec spec, bool isCoarse)
    {
        long cache = spec.Host.CacheFor(spec.Engine, spec.Data);
        long byCache = spec.Engine.CacheShareOfMemory() > 0 && cache > 0 ? cache / SmallestCache : long.MaxValue;
        long byEngine = isCoarse ? spec.Engine.CoarsestScale(spec.Data) : spec.Engine.MaxScale(spec.Data);
        long byLog = spec.Device.LogDevice is { } log
            ? log.MaxScale(log.MemberCapacity(spec.LogCapacity))
            : long.MaxValue;
        return Math.Max(
            1,
            new[]
            {
                byEngine,
                spec.Device.MaxScale(spec.MemberCapacity),
                byLog,
                spec.Data.Rows / FewestRows,
                byCache,
            }.Min()
        );
    }

    // docs/performance.md has what was compared.
    private static IEnumerable<string> Unchecked(CaseSpec spec)
    {
        (bool Applies, string Feature)[] features =
        [
            (spec.Engine is LsmEngineSettings { Blobs.BlobFiles: true }, "blob files"),
            (spec.Engine is BTreeSettings { Pages.FullPageWrites: true }, "full-page writes"),
            (spec.Data.Entries > spec.Data.Rows, "secondary indexes"),
            (spec.Device.Array.Count > 1, "arrays"),
        ];
        return features.Where(feature => feature.Applies).Select(feature => feature.Feature);
    }
}
