using IndexSim.Core.Units;
using IndexSim.Models.Lsm.Files;
using IndexSim.Models.Shared;

namespace IndexSim.Models.Lsm.Compacting;

/// <summary>
/// Decides where a compaction's output files end, by RocksDB's rules. A file that ends where a file of the level below
/// does will later drag no half-covered file into its own compaction, so it may end there from half the target size on.
/// </summary>
/// <remarks>
/// A gap in the keys also ends a file, if it skips a whole file below and is wider than <paramref name="chanceGap"/>
/// bytes of them.
/// </remarks>
internal struct FileCutter(
    SortedKeys merged,
    Encoding encoding,
    Compaction job,
    ScaledBytes target,
    ScaledBytes chanceGap
)
{
    // Entries are passed up to this many at a time where no file can end. It changes the speed and not the result.
    private const int LongestStride = 128;

    private readonly FileSpan _below = job.Grandparents;
    private readonly int _split = job.SplitKey is { } key && merged.Count > 0 ? merged.LowerBound(key) : 0;

    // Each file below has two boundaries: even numbers are where one starts, odd numbers just after it ends.
    private int _boundary;
    private int _boundariesPassed;
    private ScaledBytes _overlap;

    private readonly bool IsInsideFile => _boundary % 2 == 1;

    /// <summary>The length of the file that starts at <paramref name="first"/>, and the bytes of its values.</summary>
    public (int Count, long ValueBytes) Next(int first)
    {
        ScaledBytes largest = job.AlignsFiles && _below.Count > 0 ? 2 * target : target;
        ReadOnlySpan<long> keys = merged.Keys.AsSpan(0, first < _split ? _split : merged.Count);
        Cross(keys[first]);
        _boundariesPassed = 0;
        _overlap = IsInsideFile ? FileAtBoundary().Bytes : ScaledBytes.Zero;

        long valueBytes = 0;
        long nextBoundary = NextBoundary();
        int place = first;
        int stride = LongestStride;
        while (true)
        {
            // Bytes only rise, so if the file is not full at the end of a stride, it is not full within it.
            int end = EndOfStride(keys, place, stride, nextBoundary);
            long withStride = valueBytes + merged.ValueBytesIn(place, end - place);
            ScaledBytes bytes = SizeOf(end - first, withStride);
            if (bytes >= largest && end > place + 1)
            {
                stride = (end - place) / 2;
                continue;
            }

            place = end;
            valueBytes = withStride;
            if (place == keys.Length || bytes >= largest)
            {
                break;
            }

            if (keys[place] >= nextBoundary)
            {
                if (EndsBefore(keys[place], bytes))
                {
                    break;
                }

                nextBoundary = NextBoundary();
            }
        }

        return (place - first, valueBytes);
    }

    // A stride takes one entry at least, and stops before the first key that is at or past a boundary.
    private static int EndOfStride(ReadOnlySpan<long> keys, int place, int stride, long boundary)
    {
        int end = Math.Min(place + stride, keys.Length);
        return keys[end - 1] < boundary ? end : place + 1 + KeySearch.Bisect(keys[(place + 1)..end], boundary);
    }

    private readonly ScaledBytes SizeOf(int entries, long valueBytes) => new(encoding.Bytes(entries, valueBytes));

    private bool EndsBefore(long key, ScaledBytes bytes)
    {
        ScaledBytes overlapBefore = _overlap;
        int crossed = Cross(key);
        if (_overlap + bytes > job.MaxOverlap)
        {
            return true;
        }

        int boundariesInSkip = IsInsideFile ? 3 : 2;
        ScaledBytes leastGap = ScaledBytes.Max((target / 8).Truncate(), chanceGap);
        bool skipsAFile = crossed >= boundariesInSkip && _overlap - overlapBefore > leastGap;

        // Each boundary that a file has passed makes it wait for more of its target, from 50% up to 90%.
        double leastShare = 0.5 + Math.Min(0.05 * _boundariesPassed, 0.4);
        return job.AlignsFiles && (skipsAFile || bytes >= target * leastShare);
    }

    private int Cross(long key)
    {
        int crossed = 0;
        while (key >= NextBoundary())
        {
            if (!IsInsideFile)
            {
                _overlap += FileAtBoundary().Bytes;
            }

            _boundary++;
            crossed++;
        }

        _boundariesPassed += crossed;
        return crossed;
    }

    private readonly SortedFile FileAtBoundary() => _below.Run.File(_below.First + (_boundary / 2));

    private readonly long NextBoundary()
    {
        if (_boundary == 2 * _below.Count)
        {
            return long.MaxValue;
        }

        KeyRange range = FileAtBoundary().Range;
        return IsInsideFile ? range.High + 1 : range.Low;
    }
}
