using System.Runtime.InteropServices;

namespace IndexSim.Models;

/// <summary>
/// A sorted run: pieces in key order that do not overlap. They are files, or the chunks of a memtable.
/// </summary>
internal sealed class Run
{
    private readonly List<SortedKeys> _pieces = [];

    // Each piece's last key, kept flat so that a search touches no piece.
    private readonly List<long> _lastKeys = [];

    public int Count => _pieces.Count;

    /// <summary>The size of the run's files.</summary>
    public long Bytes { get; private set; }

    /// <inheritdoc cref="SortedFile.RealFiles"/>
    public double RealFiles { get; private set; }

    /// <summary>Leveled: the level. Tiered: the tier.</summary>
    public int Level { get; set; }

    public bool IsBusy => Count > 0 && File(0).IsBusy;

    public SortedKeys this[int place] => _pieces[place];

    public SortedFile File(int place) => (SortedFile)_pieces[place];

    public IEnumerable<SortedFile> Files() => _pieces.Cast<SortedFile>();

    /// <summary>The first piece that does not end before <paramref name="key"/>.</summary>
    public int Find(long key) => SortedKeys.LowerBound(CollectionsMarshal.AsSpan(_lastKeys), key);

    /// <summary>The files whose key ranges meet a range.</summary>
    public FileSpan Overlapping(KeyRange range)
    {
        int first = Find(range.Low);
        int end = first;
        while (end < Count && File(end).Range.Low <= range.High)
        {
            end++;
        }

        return new FileSpan(this, first, end);
    }

    public FileSpan All() => new(this, 0, Count);

    public void Insert(int place, SortedKeys piece)
    {
        _pieces.Insert(place, piece);
        _lastKeys.Insert(place, piece.Last);
        Bytes += (piece as SortedFile)?.Bytes ?? 0;
    }

    public void RemoveAt(int chunk)
    {
        _pieces.RemoveAt(chunk);
        _lastKeys.RemoveAt(chunk);
    }

    /// <summary>A memtable's chunk has a new last key.</summary>
    public void Refresh(int place) => _lastKeys[place] = _pieces[place].Last;

    /// <summary>Puts files in the place of others, moving the rest of a long run as few times as it can.</summary>
    public void Replace(FileSpan old, ReadOnlySpan<SortedFile> files)
    {
        int count = Count;
        int end = old.First + files.Length;
        int newCount = count + files.Length - old.Count;
        Bytes -= old.Bytes;
        for (int i = old.First; i < old.End; i++)
        {
            RealFiles -= File(i).RealFiles;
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
        }
    }

    public void Clear()
    {
        _pieces.Clear();
        _lastKeys.Clear();
        Bytes = 0;
        RealFiles = 0;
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

/// <summary>The keys from <paramref name="Low"/> to <paramref name="High"/>, both included.</summary>
internal readonly record struct KeyRange(long Low, long High)
{
    public static KeyRange Empty => new(long.MaxValue, -1);

    public bool Meets(KeyRange other) => Low <= other.High && other.Low <= High;

    public KeyRange Union(KeyRange other) => new(Math.Min(Low, other.Low), Math.Max(High, other.High));
}

/// <summary>Adjacent files of a run, valid until the run changes.</summary>
internal readonly record struct FileSpan(Run Run, int First, int End)
{
    public int Count => End - First;

    public KeyRange Range => Count == 0 ? KeyRange.Empty : new(Run.File(First).Range.Low, Run.File(End - 1).Range.High);

    public long Bytes
    {
        get
        {
            long bytes = 0;
            for (int i = First; i < End; i++)
            {
                bytes += Run.File(i).Bytes;
            }

            return bytes;
        }
    }

    public bool IsAnyBusy
    {
        get
        {
            bool isBusy = false;
            for (int i = First; i < End; i++)
            {
                isBusy |= Run.File(i).IsBusy;
            }

            return isBusy;
        }
    }
}
