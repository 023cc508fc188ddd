using IndexSim.Core;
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
    // Entries are passed this many at a time where no file can end. It changes the speed and not the result.
    private const int Stride = 16;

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
        ReadOnlySpan<Entry> entries = merged.Entries;
        Cross(keys[first]);
        _boundariesPassed = 0;
        _overlap = IsInsideFile ? FileAtBoundary().Bytes : ScaledBytes.Zero;

        long valueBytes = 0;
        long nextBoundary = NextBoundary();
        int place = first;
        int strideAt = first;
        while (true)
        {
            // Bytes and keys only rise, so if nothing happens at the end of a stride, nothing does within it.
            while (place >= strideAt)
            {
                int end = place + Stride;
                if (end < keys.Length && keys[end] < nextBoundary)
                {
                    long withStride = valueBytes + merged.ValueBytesIn(place, Stride);
                    if (SizeOf(end - first, withStride) < largest)
                    {
                        place = end;
                        valueBytes = withStride;
                        continue;
                    }
                }

                strideAt = end;
            }

            valueBytes += entries[place].Length;
            place++;
            ScaledBytes bytes = SizeOf(place - first, valueBytes);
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
