namespace IndexSim.Core;

/// <summary>A SplitMix64 sequence. Each component draws from its own named stream, so a change to one leaves the others' draws alone.</summary>
public sealed class RandomStream(long seed, string name)
{
    private ulong _state = name.Aggregate(Hash.Mix((ulong)seed), (hash, letter) => Hash.Mix(hash + letter));

    public ulong NextBits() => Hash.Mix(_state += 0x9E3779B97F4A7C15);

    /// <summary>Uniform on [0, 1).</summary>
    public double NextShare() => Hash.Share(NextBits());

    /// <summary>Uniform on 0 to <paramref name="bound"/> - 1.</summary>
    public long NextBelow(long bound) => Hash.Below(NextBits(), bound);

    public double NextExponential(double mean) => -mean * Math.Log(1 - NextShare());
}
