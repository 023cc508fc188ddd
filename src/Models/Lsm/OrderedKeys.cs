using IndexSim.Core;
using IndexSim.Models.Lsm.Files;
using IndexSim.Models.Shared;

namespace IndexSim.Models.Lsm;

/// <summary>Keys in memory, kept in order in small chunks so that an insert moves few of them.</summary>
internal sealed class OrderedKeys
{
    private const int ChunkSize = 64;

    private readonly Stack<SortedKeys> _spareChunks = new();

    public Run Run { get; } = new();

    /// <summary>Adds an entry, before any others with its key.</summary>
    public void Add(long key, Entry entry)
    {
        if (Run.Count == 0)
        {
            SortedKeys first = NewChunk();
            first.Insert(0, key, entry);
            Run.Insert(0, first);
            return;
        }

        int place = Math.Min(Run.Find(key), Run.Count - 1);
        SortedKeys chunk = Run[place];
        chunk.Insert(chunk.LowerBound(key), key, entry);
        if (chunk.Count == ChunkSize)
        {
            SortedKeys upper = NewChunk();
            chunk.MoveTail(ChunkSize / 2, upper);
            Run.Insert(place + 1, upper);
        }

        Run.Refresh(place);
    }

    /// <summary>
    /// The chunk and the place of the first key that is not below <paramref name="key"/>; no chunk if there is none.
    /// </summary>
    public (SortedKeys? Chunk, int Place) Find(long key)
    {
        int piece = Run.Find(key);
        return piece < Run.Count ? (Run[piece], Run[piece].LowerBound(key)) : default;
    }

    /// <summary>
    /// Moves the entries in a range to the end of <paramref name="target"/>, until that has <paramref name="most"/> or
    /// a chunk more.
    /// </summary>
    public void Take(KeyRange range, int most, SortedKeys target)
    {
        int piece = Run.Find(range.Low);
        while (piece < Run.Count && Run[piece].Keys[0] <= range.High && target.Count < most)
        {
            SortedKeys chunk = Run[piece];
            int first = chunk.LowerBound(range.Low);
            int end = range.High >= chunk.Last ? chunk.Count : chunk.LowerBound(range.High + 1);
            target.Append(chunk, first, end - first);
            for (int i = end - 1; i >= first; i--)
            {
                chunk.RemoveAt(i);
            }

            if (chunk.Count > 0)
            {
                Run.Refresh(piece);
                piece++;
            }
            else
            {
                Run.RemoveAt(piece);
                _spareChunks.Push(chunk);
            }
        }
    }

    public void Clear()
    {
        for (int i = 0; i < Run.Count; i++)
        {
            _spareChunks.Push(Run[i]);
        }

        Run.Clear();
    }

    private SortedKeys NewChunk()
    {
        SortedKeys chunk = _spareChunks.TryPop(out SortedKeys? spare) ? spare : new SortedKeys(ChunkSize);
        chunk.Count = 0;
        return chunk;
    }
}
