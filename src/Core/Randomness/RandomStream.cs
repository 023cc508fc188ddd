namespace IndexSim.Core;

/// <summary>
/// A SplitMix64 sequence. Each component draws from its own named stream, so a change to one leaves the others' draws
/// alone.
/// </summary>
public sealed class RandomStream(long seed, string name)
{
    // SplitMix64's increment: 2^64 over the golden ratio.
    private const ulong Increment = 0x9E3779B97F4A7C15;

    private readonly List<RandomStream> _branches = [];
    private ulong _state = Start(seed, name);

    /// <summary>How often it has jumped. Whoever draws ahead has to drop those draws when this changes.</summary>
    public int Jumps { get; private set; }

    public ulong NextBits()
    {
        _state += Increment;
        return Hash.Mix(_state);
    }

    /// <summary>Uniform on [0, 1).</summary>
    public double NextShare() => Hash.Share(NextBits());

    /// <summary>What <see cref="NextShare"/> gives so many draws from now, with 0 as the last one made.</summary>
    public double PeekShare(int draws) => Hash.Share(Hash.Mix(_state + ((ulong)draws * Increment)));

    /// <summary>Uniform on 0 to <paramref name="bound"/> - 1.</summary>
    public long NextBelow(long bound) => Hash.Below(NextBits(), bound);

    public double NextExponential(double mean) => -mean * Math.Log(1 - NextShare());

    /// <summary>A stream of its own for draws whose order among this one's would depend on timing.</summary>
    public RandomStream Branch(string purpose)
    {
        _branches.Add(new RandomStream(seed, $"{name}/{purpose}"));
        return _branches[^1];
    }

    /// <summary>Moves this stream and its branches to a named place, however much has been drawn so far.</summary>
    public void JumpTo(string place)
    {
        _state = Start(seed, $"{name}@{place}");
        Jumps++;
        _branches.ForEach(branch => branch.JumpTo(place));
    }

    private static ulong Start(long seed, string name) => Hash.OfText(name, Hash.Mix((ulong)seed));
}
