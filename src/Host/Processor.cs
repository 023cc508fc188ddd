using IndexSim.Core;

namespace IndexSim.Host;

/// <summary>How fast the host's cores are. A time that is given here takes the place of every engine's own.</summary>
public sealed record Processor
{
    [Setting(
        "The speed of one core, with an AMD EPYC of 2024 (Zen 5) as 1. An engine's CPU times are divided by it.",
        Unit.Number,
        Min = 0.001,
        Max = 100
    )]
    public double Speed { get; init; } = 1;

    [Setting("The CPU time of a statement or a call. By default the engine's statementCpu.", Min = 1e-8, Max = 10)]
    public Duration? Operation { get; init; }

    [Setting("One key comparison or filter probe. By default the engine's comparisonCpu.", Max = 0.001)]
    public Duration? Comparison { get; init; }

    [Setting("One system call that reads or writes. By default the engine's ioCallCpu and deviceCpu.", Max = 1)]
    public Duration? IoCall { get; init; }

    [Setting("Copying and checksumming one KiB of a file. By default the engine's ioKibibyteCpu.", Max = 0.001)]
    public Duration? IoKibibyte { get; init; }

    [Setting("Compressing one KiB with Snappy. By default the engine's compressCpu.", Max = 0.001)]
    public Duration? CompressKibibyte { get; init; }

    [Setting("Decompressing one KiB with Snappy. By default the engine's decompressCpu.", Max = 0.001)]
    public Duration? DecompressKibibyte { get; init; }

    [Setting("How late a thread starts again after a long wait. By default the engine's wakeUp.", Max = 1)]
    public Duration? WakeUp { get; init; }

    /// <summary>What the work of an engine with these costs takes on this processor.</summary>
    public CpuCosts Apply(CpuCosts engine)
    {
        CpuCosts scaled = engine.AtSpeed(Speed);
        return scaled with
        {
            Operation = Operation ?? scaled.Operation,
            Comparison = Comparison ?? scaled.Comparison,
            IoCall = IoCall ?? scaled.IoCall,
            DeviceCall = IoCall is null ? scaled.DeviceCall : Duration.Zero,
            IoKibibyte = IoKibibyte ?? scaled.IoKibibyte,
            CompressKibibyte = CompressKibibyte ?? scaled.CompressKibibyte,
            DecompressKibibyte = DecompressKibibyte ?? scaled.DecompressKibibyte,
            WakeUp = WakeUp ?? scaled.WakeUp,
        };
    }
}
