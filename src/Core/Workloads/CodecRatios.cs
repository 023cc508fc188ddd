namespace IndexSim.Core.Workloads;

/// <summary>The share of a value that each codec leaves, where that differs from <c>data.compressesTo</c>.</summary>
public sealed record CodecRatios
{
    [Setting("The share of a value that Snappy leaves.", Unit.Share, Min = 0.01)]
    public double? Snappy { get; init; }

    [Setting("The share of a value that LZ4 leaves.", Unit.Share, Min = 0.01)]
    public double? Lz4 { get; init; }

    [Setting("The share of a value that Zstandard leaves.", Unit.Share, Min = 0.01)]
    public double? Zstd { get; init; }

    [Setting("The share of a value that zlib leaves.", Unit.Share, Min = 0.01)]
    public double? Zlib { get; init; }

    /// <summary>The least that any codec leaves, if those not given leave <paramref name="usual"/>.</summary>
    internal double Least(double usual) => new[] { Snappy, Lz4, Zstd, Zlib }.Min(share => share ?? usual);
}
