using System.Numerics;
using IndexSim.Core;

namespace IndexSim.Workloads.Keys;

/// <summary>
/// A random order of 0 to n - 1 that takes no memory: a Feistel network over the next power of two, applied again until
/// the result is in range.
/// </summary>
internal sealed class Permutation
{
    private readonly long _count;
    private readonly int _lowBits;
    private readonly ulong _lowMask;
    private readonly ulong _highMask;

    // The keys of the four rounds.
    private readonly ulong _a;
    private readonly ulong _b;
    private readonly ulong _c;
    private readonly ulong _d;

    public Permutation(long count, RandomStream random)
    {
        int bits = BitOperations.Log2((ulong)count - 1) + 1;
        _count = count;
        _lowBits = bits / 2;
        _lowMask = (1UL << _lowBits) - 1;
        _highMask = (1UL << (bits - _lowBits)) - 1;
        _a = random.NextBits();
        _b = random.NextBits();
        _c = random.NextBits();
        _d = random.NextBits();
    }

    public long Forward(long value)
    {
        do
        {
            ulong high = (ulong)value >> _lowBits;
            ulong low = (ulong)value & _lowMask;
            high ^= Round(low, _a) & _highMask;
            low ^= Round(high, _b) & _lowMask;
            high ^= Round(low, _c) & _highMask;
            low ^= Round(high, _d) & _lowMask;
            value = (long)((high << _lowBits) | low);
        } while (value >= _count);
        return value;
    }

    public long Backward(long value)
    {
        do
        {
            ulong high = (ulong)value >> _lowBits;
            ulong low = (ulong)value & _lowMask;
            low ^= Round(high, _d) & _lowMask;
            high ^= Round(low, _c) & _highMask;
            low ^= Round(high, _b) & _lowMask;
            high ^= Round(low, _a) & _highMask;
            value = (long)((high << _lowBits) | low);
        } while (value >= _count);
        return value;
    }

    private static ulong Round(ulong half, ulong key) => Hash.Mix(half + key);
}
