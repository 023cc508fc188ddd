using System.Runtime.InteropServices;
using IndexSim.Core.Units;
using IndexSim.Models.Shared;

namespace IndexSim.Models.Lsm.Files;

/// <summary>
/// A sorted run: pieces in key order that do not overlap. They are files, or the chunks of a memtable.
/// </summary>
public sealed class Run
{
    private readonly List<SortedKeys> _pieces = [];

    // Each piece's last key, kept flat so that a search touches no piece.
    private readonly List<long> _lastKeys = [];

    // How much the files' weight exceeds their size.
    private ScaledBytes _surplus;

    internal Run() { }

    internal int Count => _pieces.Count;

    /// <summary>The size of the run's files.</summary>
    public ScaledBytes Bytes { get; private set; }

    /// <inheritdoc cref="SortedFile.Weight"/>
    internal ScaledBytes Weight => Bytes + _surplus;

    /// <inheritdoc cref="SortedFile.RealFiles"/>
    internal double RealFiles { get; private set; }

    /// <summary>Leveled: the level. Tiered: the tier.</summary>
    public int Level { get; internal set; }

    /// <summary>Whether a compaction has reserved it.</summary>
    public bool IsBusy => Count > 0 && File(0).IsBusy;

    /// <summary>From its first key to its last.</summary>
    public KeyRange Range => All().Range;

    internal SortedKeys this[int place] => _pieces[place];

    internal SortedFile File(int place) => (SortedFile)_pieces[place];

    internal IEnumerable<SortedFile> Files() => _pieces.Cast<SortedFile>();

    /// <summary>The first piece that does not end before <paramref name="key"/>.</summary>
    internal int Find(long key)
    {
        ReadOnlySpan<long> lastKeys = CollectionsMarshal.AsSpan(_lastKeys);
        return lastKeys.IsEmpty ? 0 : KeySearch.Interpolate(lastKeys, key, lastKeys[0], lastKeys[^1]);
    }

    /// <summary>The one file whose range holds a key, if there is one. A hint at its place saves the search.</summary>
    internal SortedFile? FileFor(long key, int hint = -1)
    {
        int place = KeySearch.IsPlace(CollectionsMarshal.AsSpan(_lastKeys), key, hint) ? hint : Find(key);
        return place < Count && File(place).Range.Low <= key ? File(place) : null;
    }

    /// <summary>The files whose key ranges meet a range.</summary>
    internal FileSpan Overlapping(KeyRange range)
    {
        int first = Find(range.Low);
        int last = range.High < range.Low ? first : Find(range.High);
        bool meetsLast = last < Count && File(last).Range.Low <= range.High;
        return new FileSpan(this, first, meetsLast ? last + 1 : last);
    }

    internal FileSpan All() => new(this, 0, Count);

    internal void Insert(int place, SortedKeys piece)
    {
        _pieces.Insert(place, piece);
        _lastKeys.Insert(place, piece.Last);
        Bytes += (piece as SortedFile)?.Bytes ?? ScaledBytes.Zero;
    }

    internal void RemoveAt(int chunk)
    {
        _pieces.RemoveAt(chunk);
        _lastKeys.RemoveAt(chunk);
    }

    /// <summary>A memtable's chunk has a new last key.</summary>
    internal void Refresh(int place) => _lastKeys[place] = _pieces[place].Last;

    /// <summary>Puts files in the place of others, moving the rest of a long run as few times as it can.</summary>
    internal void Replace(FileSpan old, ReadOnlySpan<SortedFile> files)
    {
        int count = Count;
        int end = old.First + files.Length;
        int newCount = count + files.Length - old.Count;
        Bytes -= old.Bytes;
        for (int i = old.First; i < old.End; i++)
        {
            RealFiles -= File(i).RealFiles;
            _surplus -= File(i).Surplus;
        }

        if (newCount != count)
        {
            Shift(_pieces, old.End, end, newCount);
            Shift(_lastKeys, old.End, end, newCount);
        }

        for (int i = 0; i < files.Length; i++)
        {
            _pieces[old.First + i] = files[i];
            _lastKeys[old.First + i] = files[i].Range.High;
            Bytes += files[i].Bytes;
            RealFiles += files[i].RealFiles;
            _surplus += files[i].Surplus;
        }
    }

    internal void Clear()
    {
        _pieces.Clear();
        _lastKeys.Clear();
        Bytes = ScaledBytes.Zero;
        RealFiles = 0;
        _surplus = ScaledBytes.Zero;
    }

    private static void Shift<T>(List<T> list, int from, int to, int newCount)
    {
        int count = list.Count;
        CollectionsMarshal.SetCount(list, Math.Max(count, newCount));
        Span<T> items = CollectionsMarshal.AsSpan(list);
        items[from..count].CopyTo(items[to..]);
        CollectionsMarshal.SetCount(list, newCount);
    }
}
