using IndexSim.Core.Units;
using IndexSim.Models.Lsm.Files;

namespace IndexSim.Models.Lsm.Compacting;

/// <summary>Decides how many filter bits each key of a new file gets.</summary>
internal static class FilterBits
{
    // More bits than this would save no read in any run that can be simulated.
    private const double MostBits = 32;

    // Bits are rounded to this, so that few false positive rates have to be worked out.
    private const double Step = 0.125;

    public static double For(LsmTree tree, Compaction job, bool isLast)
    {
        LsmSettings settings = tree.Settings;
        if (settings.BloomBitsPerKey == 0 || (isLast && !settings.BloomOnLastLevel))
        {
            return 0;
        }

        return settings.Monkey ? Monkey(tree, job) : settings.BloomBitsPerKey;
    }

    /// <param name="meanBits">The bits for each key over the whole tree.</param>
    /// <param name="timesRun">How many times as large as the run the tree is.</param>
    /// <param name="entropy">That of the runs' shares of the tree, in nats.</param>
    public static double MonkeyBits(double meanBits, double timesRun, double entropy)
    {
        double extraBits = (Math.Log(timesRun) - entropy) / (Math.Log(2) * Math.Log(2));
        return Math.Clamp(meanBits + extraBits, 0, MostBits);
    }

    // Wasted reads are fewest when each run's false positive rate is in proportion to its size (Dayan, Athanassoulis
    // and Idreos, 2017). Taking away the entropy of the runs' shares keeps the mean at bloomBitsPerKey.
    private static double Monkey(LsmTree tree, Compaction job)
    {
        ScaledBytes output = job.IsFlush ? tree.OldestMemtable.Bytes : job.InputBytes;
        ScaledBytes own = ScaledBytes.Max(output, tree.Policy.RunBytesAt(job));
        ScaledBytes total = job.IsFlush ? output : ScaledBytes.Zero;
        foreach (Run run in tree.Policy.RunList)
        {
            total += run.Bytes;
        }

        double entropy = 0;
        foreach (Run run in tree.Policy.RunList)
        {
            entropy += run.Bytes / total * Math.Log(total / run.Bytes);
        }

        double bits = MonkeyBits(tree.Settings.BloomBitsPerKey, total / own, entropy);
        return Math.Round(bits / Step) * Step;
    }
}
