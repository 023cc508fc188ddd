using IndexSim.Core.Settings;
using IndexSim.Core.Workloads;

namespace IndexSim.Core;

public enum LoadOrder
{
    Sequential,
    Random,

    /// <summary>Start empty; the rows are the key space.</summary>
    None,
}

public enum ValueDistribution
{
    Fixed,
    Uniform,
    LogNormal,
}

/// <summary>The database before the workload starts.</summary>
public sealed record DataSettings : ICheckedSettings, IConditionalSettings
{
    public const double MostRows = 1e13;

    [Setting("Rows loaded, or the size of the key space if nothing is loaded.", Min = 1, Max = MostRows)]
    public long Rows { get; init; } = 1_000_000;

    [Setting("Bytes in a key.", Unit.Bytes, Min = 1, Max = Size.KiB)]
    public int KeySize { get; init; } = 16;

    [Setting("Bytes in a value; the mean, if they vary.", Unit.Bytes, Max = 16 * Size.MiB)]
    public int ValueSize { get; init; } = 100;

    [Setting("How value sizes vary around valueSize. Each write draws a new size.")]
    public ValueDistribution ValueDistribution { get; init; } = ValueDistribution.Fixed;

    [Setting(
        "The largest value when sizes vary. By default twice the mean if uniform, and 16 times if log-normal.",
        Unit.Bytes,
        Max = 16 * Size.MiB
    )]
    public int? MaxValueSize { get; init; }

    [Setting("The standard deviation of the logarithm of log-normal value sizes.", Unit.Number, Max = 3)]
    public double ValueSigma { get; init; } = 1;

    [Setting("The order in which rows are loaded; none starts empty.")]
    public LoadOrder LoadOrder { get; init; } = LoadOrder.Sequential;

    [Setting("Whether an LSM is merged into one run after the load.")]
    public bool CompactAfterLoad { get; init; }

    [Setting("The share of a value that a compressing engine leaves.", Unit.Share, Min = 0.01)]
    public double CompressesTo { get; init; } = 1;

    [Setting("That share for each codec, as measured on your data. A codec that is left out has compressesTo.")]
    public CodecRatios Codecs { get; init; } = new();

    [Setting("Random fields of the value that are indexed. Every write of a row changes them.", Max = 64)]
    public IReadOnlyList<SecondaryIndexSettings> SecondaryIndexes { get; init; } = [];

    [Setting("Device space held by files that never change: a size, or a share of the device.")]
    public SizeOrShare OtherData { get; init; }

    /// <summary>
    /// From a workload with tables of its own: the key and value bytes, and the index entries, that each of
    /// <see cref="Rows"/> brings.
    /// </summary>
    public (double Bytes, double Entries)? PerRow { get; init; }

    /// <summary>From a workload that chooses its own value sizes: the largest that it writes.</summary>
    public int LargestWritten { get; init; }

    /// <summary>Key and value bytes in all rows and their secondary entries.</summary>
    public double Bytes => Rows * (PerRow?.Bytes ?? BytesPerRow());

    /// <summary>Entries in all indexes.</summary>
    public double Entries => Rows * (PerRow?.Entries ?? (1 + SecondaryIndexes.Count));

    /// <summary>A value holds at least its indexed fields.</summary>
    public int SmallestValue => SecondaryIndexes.Sum(index => index.KeySize);

    /// <summary>Uniform sizes reach as far above the mean as they can below it.</summary>
    public int LargestDrawn =>
        ValueDistribution switch
        {
            ValueDistribution.Fixed => ValueSize,
            ValueDistribution.Uniform => Math.Min(MaxValueSize ?? (16 * Size.MiB), (2 * ValueSize) - SmallestValue),
            _ => MaxValueSize ?? (16 * Math.Min(ValueSize, Size.MiB)),
        };

    public int LargestValue => Math.Max(LargestDrawn, LargestWritten);

    public IEnumerable<SettingProblem> Check()
    {
        if (MaxValueSize < ValueSize)
        {
            yield return new(
                nameof(MaxValueSize),
                $"The largest value, {MaxValueSize} B, is below the mean of {ValueSize} B. "
                    + "Raise it, or lower valueSize."
            );
        }

        int indexed = SmallestValue;
        if (indexed > ValueSize)
        {
            yield return new(
                nameof(SecondaryIndexes),
                $"The indexed fields take {indexed} B, but they are part of a value of {ValueSize} B. Raise valueSize."
            );
        }
    }

    IEnumerable<UnusedSettings> IConditionalSettings.Unused()
    {
        if (ValueDistribution == ValueDistribution.Fixed)
        {
            yield return new("valueDistribution is fixed", nameof(MaxValueSize), nameof(ValueSigma));
        }

        if (ValueDistribution == ValueDistribution.Uniform)
        {
            yield return new("valueDistribution is uniform", nameof(ValueSigma));
        }

        if (LoadOrder == LoadOrder.None)
        {
            yield return new("nothing is loaded", nameof(CompactAfterLoad));
        }
    }

    // Every secondary entry repeats the primary key.
    private int BytesPerRow() => KeySize + ValueSize + SecondaryIndexes.Sum(index => index.KeySize + KeySize);
}

public sealed record SecondaryIndexSettings
{
    [Setting("Bytes in the indexed field.", Unit.Bytes, Min = 1, Max = Size.KiB)]
    public int KeySize { get; init; } = 8;
}

/// <summary>A number of bytes, or a share of some whole.</summary>
public readonly record struct SizeOrShare(long Bytes, double Share)
{
    public long Of(long whole) => Bytes + (long)(Share * whole);
}
