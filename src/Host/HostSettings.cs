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

    [Setting("CPU time for each kind of work.")]
    public CpuCosts Cpu { get; init; } = new();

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
