using IndexSim.Core;

namespace IndexSim.Workloads;

/// <summary>The rows of a table that exist, as a bit for each.</summary>
internal sealed class RowSet
{
    private const int BitsPerWord = 64;

    private ulong[] _words = [];

    // All rows below this exist. In most tables that is every row, which spares a look at the bits.
    private long _firstGap;

    public long Count { get; private set; }

    public bool Contains(long row)
    {
        if (row < _firstGap)
        {
            return true;
        }

        long word = row / BitsPerWord;
        return word < _words.Length && (_words[word] & (1UL << (int)row)) != 0;
    }

    public void Add(long row)
    {
        if (!Contains(row))
        {
            Flip(row);
            Count++;
            _firstGap += row == _firstGap ? 1 : 0;
        }
    }

    public void Remove(long row)
    {
        if (Contains(row))
        {
            Flip(row);
            Count--;
            _firstGap = Math.Min(_firstGap, row);
        }
    }

    private void Flip(long row)
    {
        int word = (int)(row / BitsPerWord);
        Arrays.Reserve(ref _words, word + 1);
        _words[word] ^= 1UL << (int)row;
    }
}
