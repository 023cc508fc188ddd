using System.Numerics;
using IndexSim.Core;
using IndexSim.Core.Settings;
using IndexSim.Core.Stores;
using IndexSim.Host;

namespace IndexSim.Studies.Running;

/// <summary>Picks a miniature's scale, and says when one cannot be trusted.</summary>
internal static class ScaleChoice
{
    // An automatic scale aims for a few seconds a case, in which about this many entries are loaded and aged.
    private const double EntryBudget = 1e6;

    // About as many operations as are simulated in those few seconds.
    private const double OperationBudget = 8e6;

    // About as many bytes as a flash map can be aged with in those few seconds.
    private const double ByteBudget = 16e9;

    // Sizing runs each of many candidates at several rates, so it aims for this many times less.
    private const double Coarsening = 2;

    // Past this many entries, a coarser miniature is better than one that takes gigabytes.
    private const double MostEntriesToAimFor = 32e6;

    // About half a minute's work, for an LSM tree that cannot keep to its coarsest scale in a reasonable time.
    private const double EntriesPastCoarse = 4e6;

    // The furthest past that scale at which such a tree stayed within the error of a draft.
    private const int MostPastCoarse = 8;

    // With fewer rows, a miniature's counts are too coarse.
    private const int FewestRows = 16_000;

    // A smaller cache has too few pages to keep the hot ones as the real one would.
    private const int SmallestCache = Size.MiB;

    // Assumed: with less cache than this for each index, their roots and inner pages take a large part of it.
    private const int CacheForIndex = 128 * Size.KiB;

    // The most by which drafts of one table were seen to miss. docs/miniature.md has the comparison.
    private const double DraftError = 0.08;

    public static long Automatic(IEnumerable<CaseSpec> specs, bool isCoarse)
    {
        double entries = specs.Max(spec => CaseSize.Grown(spec).Entries);
        double bytes = specs.Max(CaseSize.Bytes);
        double effort = specs.Max(CaseSize.Effort);
        double overBudget = new[] { entries / EntryBudget, effort / OperationBudget, bytes / ByteBudget }.Max();
        long wanted = PowerOfTwoAbove(overBudget * (isCoarse ? Coarsening : 1));

        long Largest(bool coarse) => PowerOfTwoBelow(specs.Min(spec => LargestFaithfulScale(spec, coarse)));
        bool mayBeCoarse = isCoarse || entries / Largest(coarse: false) > MostEntriesToAimFor / 2;
        long faithful = Largest(mayBeCoarse);

        return Math.Max(Math.Min(wanted, faithful), specs.Max(spec => Math.Max(LeastThatFits(spec), PastCoarse(spec))));
    }

    /// <summary>Whether the case is within the floors, so that there is no warning about its scale.</summary>
    public static bool IsFaithful(CaseSpec spec) => spec.Scale.Factor <= LargestFaithfulScale(spec, isCoarse: false);

    /// <summary>The largest scale within the floors, or as near to it as the simulator's limits allow.</summary>
    public static long Trusted(CaseSpec spec)
    {
        long faithful = PowerOfTwoBelow(LargestFaithfulScale(spec, isCoarse: false));
        long byEffort = PowerOfTwoAbove(CaseSize.Effort(spec) / Limits.SimulatedOperations);
        return Math.Max(faithful, Math.Max(LeastThatFits(spec), byEffort));
    }

    /// <summary>How far the case's counts and throughput may be from those of a full-size run, as a share.</summary>
    public static double Error(CaseSpec spec)
    {
        double byPolicy = spec.Policies().Max(policy => policy.MiniatureError) ?? 0;
        double byFloors = spec.Scale.Factor > LargestFaithfulScale(spec, isCoarse: true) ? DraftError : 0;
        return spec.Scale == Scale.Full ? 0 : Math.Max(Accuracy(spec).Error, Math.Max(byPolicy, byFloors));
    }

    public static IEnumerable<string> Warnings(CaseSpec spec)
    {
        long scale = spec.Scale.Factor;
        long faithful = LargestFaithfulScale(spec, isCoarse: false);
        if (scale > faithful)
        {
            yield return $"Scale {scale:N0} is above the {faithful:N0} at which this case's files, "
                + "cache and erase blocks still behave like the real ones.";
        }

        long cache = spec.Engine.CacheShareOfMemory() > 0 ? spec.Host.CacheFor(spec.Engine, spec.Data) : 0;
        double needed = CaseSize.Indexes(spec) * CacheForIndex;
        if (scale > 1 && scale <= faithful && cache > 0 && cache / scale < needed)
        {
            yield return "This miniature's cache is small for so many indexes, each of which keeps its root there. "
                + "Its misses may be too high, and a larger cache may seem to help more than it would.";
        }

        if (scale > 1 && Accuracy(spec).Bias is { } bias)
        {
            yield return bias;
        }

        string features = string.Join(" or ", Unchecked(spec));
        if (scale > 1 && features.Length > 0)
        {
            yield return $"Miniatures have not been compared with full-size runs for {features}. "
                + "To check this one, run it at a smaller run.scale too.";
        }
    }

    public static long PowerOfTwoAbove(double value) =>
        (long)BitOperations.RoundUpToPowerOf2((ulong)Math.Clamp(Math.Ceiling(value), 1, 1e15));

    private static long PowerOfTwoBelow(long value) => 1L << BitOperations.Log2((ulong)value);

    private static long LeastThatFits(CaseSpec spec)
    {
        double byEntries = CaseSize.Grown(spec).Entries / MostEntriesToAimFor;
        double byBytes = 4 * CaseSize.Bytes(spec) / Limits.SimulatedBytes;
        return PowerOfTwoAbove(Math.Max(byEntries, byBytes));
    }

    // A tree of small files is far past the floors even as a coarse miniature, and would then still take minutes.
    private static long PastCoarse(CaseSpec spec)
    {
        double entries = CaseSize.Grown(spec).Entries;
        long coarsest = spec.Engine.CoarsestScale(spec.Data);
        bool isCoarseTree = coarsest > spec.Engine.MaxScale(spec.Data);
        if (!isCoarseTree || entries / coarsest <= MostEntriesToAimFor / 2)
        {
            return 1;
        }

        // A tree that ages smoothly does so in well under half the time.
        double kept = spec.Engine.Planner(spec.Data).AgesSmoothly ? 2 * EntriesPastCoarse : EntriesPastCoarse;
        return Math.Min(PowerOfTwoAbove(entries / kept), MostPastCoarse * PowerOfTwoBelow(coarsest));
    }

    private static long LargestFaithfulScale(CaseSpec spec, bool isCoarse)
    {
        long cache = spec.Host.CacheFor(spec.Engine, spec.Data);
        long byCache = spec.Engine.CacheShareOfMemory() > 0 && cache > 0 ? cache / SmallestCache : long.MaxValue;
        long byEngine = isCoarse ? spec.Engine.CoarsestScale(spec.Data) : spec.Engine.MaxScale(spec.Data);
        long byDevice = spec.Devices().Min(one => one.Device.MaxScale(one.Device.MemberCapacity(one.Capacity)));
        long byRows = spec.Data.Rows / FewestRows;
        bool keepsTime = spec.Mode == RunMode.Timed && !isCoarse;
        long byWaits = keepsTime ? spec.Engine.Planner(spec.Data).MaxTimedScale : long.MaxValue;
        return Math.Max(1, new[] { byEngine, byDevice, byRows, byCache, byWaits }.Min());
    }

    private static MiniatureAccuracy Accuracy(CaseSpec spec) => spec.Engine.Planner(spec.Data).Accuracy;

    // docs/miniature.md has what was compared.
    private static IEnumerable<string> Unchecked(CaseSpec spec)
    {
        List<string> features = [.. Accuracy(spec).UncheckedFeatures];
        foreach (PolicySettings policy in spec.Policies().Where(policy => policy.MiniatureError is null))
        {
            features.Add($"the {policy.Family} {policy.Name}");
        }

        if (spec.Data.Entries > spec.Data.Rows)
        {
            features.Add("secondary indexes");
        }

        if (spec.Device.Array.Count > 1)
        {
            features.Add("arrays");
        }

        return features.Distinct();
    }
}
