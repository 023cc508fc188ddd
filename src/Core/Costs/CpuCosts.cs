namespace IndexSim.Core;

/// <summary>
/// What the host's processor charges. The defaults are assumed, for an embedded engine on a current server.
/// </summary>
public sealed record CpuCosts
{
    public static CpuCosts Free { get; } =
        new()
        {
            Operation = default,
            Comparison = default,
            IoCall = default,
            IoKibibyte = default,
        };

    [Setting(
        "Fixed cost of an operation: parsing, locks and copying. Assumed; SQL over a network costs ten times more.",
        Min = 1e-8,
        Max = 10
    )]
    public Duration Operation { get; init; } = Duration.FromMicroseconds(2);

    [Setting("One key comparison or filter probe, with its processor cache misses. Assumed.", Max = 0.001)]
    public Duration Comparison { get; init; } = new(40);

    [Setting("One system call that reads or writes. Assumed.", Max = 1)]
    public Duration IoCall { get; init; } = Duration.FromMicroseconds(4);

    [Setting("Copying and checksumming one KiB on its way to or from a file. Assumed.", Max = 0.001)]
    public Duration IoKibibyte { get; init; } = new(400);

    [Setting("Compressing one KiB with Snappy; other codecs are multiples of it. Assumed.", Max = 0.001)]
    public Duration CompressKibibyte { get; init; } = new(2500);

    [Setting("Decompressing one KiB with Snappy. Assumed.", Max = 0.001)]
    public Duration DecompressKibibyte { get; init; } = new(800);
}
