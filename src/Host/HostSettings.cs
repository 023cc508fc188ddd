using IndexSim.Core;
using IndexSim.Core.Settings;

namespace IndexSim.Host;

/// <summary>The server that the engine runs on.</summary>
public sealed record HostSettings : ICheckedSettings
{
    [Setting("Processor cores, shared by clients and background threads.", Min = 1, Max = 4096)]
    public int Cores { get; init; } = 16;

    [Setting(
        "All RAM, which the engine divides by its usual rule. "
            + "Without it there is no OS cache and only the cache is limited.",
        Unit.Bytes,
        Min = Size.MiB
    )]
    public long? Memory { get; init; }

    [Setting(
        "The block cache or buffer pool alone. By default the engine's share of memory, or else a tenth of the data.",
        Unit.Bytes,
        Kind = FigureKind.Cache
    )]
    public long? Cache { get; init; }

    [Setting(
        "A cloud instance's own limit on the requests a second to all of its volumes. By default there is none.",
        Min = 1,
        Max = 1e8,
        Kind = FigureKind.Rate
    )]
    public double? VolumeIops { get; init; }

    [Setting("Its limit on the bandwidth to all of them.", Unit.BytesPerSecond, Min = Size.MB, Max = 1e12)]
    public double? VolumeThroughput { get; init; }

    [Setting("How fast its cores are.", Key = "cpu")]
    public Processor Processor { get; init; } = new();

    /// <summary>
    /// The costs of an engine that has none of its own. Setting this fixes the six times of <see cref="Processor"/>
    /// that have the same names, for every engine.
    /// </summary>
    public CpuCosts Cpu
    {
        get => Processor.Apply(new CpuCosts());
        init =>
            Processor = Processor with
            {
                Operation = value.Operation,
                Comparison = value.Comparison,
                IoCall = value.IoCall,
                IoKibibyte = value.IoKibibyte,
                CompressKibibyte = value.CompressKibibyte,
                DecompressKibibyte = value.DecompressKibibyte,
            };
    }

    public CpuCosts CpuFor(EngineSettings engine) =>
        engine.UsesCpu() ? Processor.Apply(engine.ReferenceCpu()) : CpuCosts.Free;

    public long CacheFor(EngineSettings engine, DataSettings data)
    {
        long? stated = Cache ?? engine.ConfiguredCache();
        if (stated is not null)
        {
            return stated.Value;
        }

        double? shareOfMemory = Memory * engine.CacheShareOfMemory();
        return (long)(shareOfMemory ?? Math.Max(data.Bytes / 10, Size.MiB));
    }

    public IEnumerable<SettingProblem> Check()
    {
        if (Cache > Memory)
        {
            yield return new(
                nameof(Cache),
                $"A cache of {Size.Text(Cache.Value)} does not fit in {Size.Text(Memory.Value)} of memory."
            );
        }
    }
}
