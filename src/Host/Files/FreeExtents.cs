using System.Numerics;
using IndexSim.Core;

namespace IndexSim.Host.Files;

/// <summary>
/// The extents that files have given back, as a bit for each. A cursor goes round the device and hands them out in
/// order, as a next-fit allocator does.
/// </summary>
internal sealed class FreeExtents
{
    private const int BitsPerWord = 64;

    private ulong[] _words = [];

    // A bit for each word that is not zero, so that the cursor crosses a large device in few steps.
    private ulong[] _summary = [];
    private int _cursor;

    public int Count { get; private set; }

    public void Add(int first, int count)
    {
        int end = first + count;
        Arrays.Reserve(ref _words, ((end - 1) / BitsPerWord) + 1);
        Arrays.Reserve(ref _summary, (_words.Length / BitsPerWord) + 1);
        for (int extent = first; extent < end; )
        {
            int word = extent / BitsPerWord;
            int inWord = Math.Min(end, (word + 1) * BitsPerWord) - extent;
            _words[word] |= LowBits(inWord) << extent;
            _summary[word / BitsPerWord] |= 1UL << word;
            extent += inWord;
        }

        Count += count;
    }

    /// <summary>Takes the next extent and those straight after it, up to so many. There has to be one.</summary>
    public (int First, int Count) Take(int most)
    {
        if (_words[_cursor] == 0)
        {
            _cursor = NextWord();
        }

        ref ulong word = ref _words[_cursor];
        int bit = BitOperations.TrailingZeroCount(word);
        int count = Math.Min(most, BitOperations.TrailingZeroCount(~(word >> bit)));
        word &= ~(LowBits(count) << bit);
        if (word == 0)
        {
            _summary[_cursor / BitsPerWord] &= ~(1UL << _cursor);
        }

        Count -= count;
        return ((_cursor * BitsPerWord) + bit, count);
    }

    private static ulong LowBits(int count) => ulong.MaxValue >> (BitsPerWord - count);

    private int NextWord()
    {
        int group = _cursor / BitsPerWord;
        ulong ahead = _summary[group] & (ulong.MaxValue << _cursor);
        if (ahead == 0)
        {
            int later = _summary.AsSpan(group + 1).IndexOfAnyExcept(0UL);
            group = later >= 0 ? group + 1 + later : _summary.AsSpan().IndexOfAnyExcept(0UL);
            ahead = _summary[group];
        }

        return (group * BitsPerWord) + BitOperations.TrailingZeroCount(ahead);
    }
}
