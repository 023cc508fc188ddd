namespace IndexSim.Core;

/// <summary>Hashes that are the same in every process, unlike the runtime's.</summary>
public static class Hash
{
    /// <summary>The SplitMix64 finaliser: a bijection in which every input bit reaches every output bit.</summary>
    public static ulong Mix(ulong value)
    {
        value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9;
        value = (value ^ (value >> 27)) * 0x94D049BB133111EB;
        return value ^ (value >> 31);
    }

    public static ulong Mix(long a, long b) => Mix(Mix((ulong)a) + (ulong)b);

    /// <summary>Maps a hash evenly onto 0 to <paramref name="bound"/> - 1.</summary>
    public static long Below(ulong hash, long bound) => (long)Math.BigMul(hash, (ulong)bound, out _);

    /// <summary>Maps a hash evenly onto [0, 1).</summary>
    public static double Share(ulong hash) => (long)(hash >> 11) * (1.0 / (1L << 53));

    public static ulong OfText(string text, ulong start)
    {
        foreach (char letter in text)
        {
            start = Mix(start + letter);
        }

        return start;
    }
}
