using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;

namespace IndexSim.Models.Shared;

/// <summary>
/// Finds the first place among ascending keys whose key is not below the one sought. These searches only serve the
/// simulator: what a real engine's search costs is charged apart from them.
/// </summary>
internal static class KeySearch
{
    // So many keys around a guess are compared at once. Two guesses among random keys are seldom further off.
    private const int Window = 16;

    /// <summary>It does not branch, since a search cannot be predicted.</summary>
    public static int Bisect(ReadOnlySpan<long> keys, long key)
    {
        int first = 0;
        int length = keys.Length;
        while (length > 1)
        {
            int half = length >> 1;

            // Keys are not negative, so the difference cannot overflow and its sign is the comparison.
            int isBelowMask = (int)((keys[first + half - 1] - key) >> 63);
            first += half & isBelowMask;
            length -= half;
        }

        return length == 1 ? first + (int)((ulong)(keys[first] - key) >> 63) : first;
    }

    /// <summary>
    /// Keys are mostly spread evenly over their range, so this touches two or three cache lines where bisection touches
    /// a dozen. A wrong range only makes it slower.
    /// </summary>
    public static int Interpolate(ReadOnlySpan<long> keys, long key, long low, long high)
    {
        if (keys.Length <= Window || high <= low)
        {
            return Bisect(keys, key);
        }

        double density = (keys.Length - 1) / (double)(high - low);
        int guess = Within(((key - low) * density) + 0.5, keys.Length - 1);
        if (keys[guess] == key && (guess == 0 || keys[guess - 1] < key))
        {
            return guess;
        }

        int first = Within(guess + ((key - keys[guess]) * density) - (Window / 2), keys.Length - Window);
        int end = first + Window;
        int place = first + CountBelow(keys[first..end], key);
        if (place == first)
        {
            return GallopDown(keys, key, first);
        }

        return place == end ? GallopUp(keys, key, end) : place;
    }

    /// <summary>Whether a search would end at this place.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool IsPlace(ReadOnlySpan<long> keys, long key, int place) =>
        (uint)place <= keys.Length
        && (place == 0 || keys[place - 1] < key)
        && (place == keys.Length || keys[place] >= key);

    /// <summary>Where <see cref="Interpolate"/> will look first.</summary>
    public static int Guess(int count, long key, long low, long high) =>
        Within(((key - low) * (count - 1.0) / Math.Max(1, high - low)) + 0.5, count - 1);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static int Within(double place, int last) =>
        double.ConvertToIntegerNative<int>(double.MaxNative(0, double.MinNative(place, last)));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static int CountBelow(ReadOnlySpan<long> window, long key)
    {
        // A lane that is below is all ones, which is -1.
        Vector256<long> sought = Vector256.Create(key);
        Vector256<long> below = Vector256.LessThan(Vector256.Create(window), sought);
        below += Vector256.LessThan(Vector256.Create(window[4..]), sought);
        below += Vector256.LessThan(Vector256.Create(window[8..]), sought);
        below += Vector256.LessThan(Vector256.Create(window[12..]), sought);
        return -(int)Vector256.Sum(below);
    }

    private static int GallopDown(ReadOnlySpan<long> keys, long key, int end)
    {
        int first = end;
        for (int step = Window; first > 0 && keys[first - 1] >= key; step *= 2)
        {
            end = first - 1;
            first = Math.Max(first - step, 0);
        }

        return first + Bisect(keys[first..end], key);
    }

    private static int GallopUp(ReadOnlySpan<long> keys, long key, int first)
    {
        int end = first;
        for (int step = Window; end < keys.Length && keys[end] < key; step *= 2)
        {
            first = end + 1;
            end = Math.Min(end + step, keys.Length);
        }

        return first + Bisect(keys[first..end], key);
    }
}
