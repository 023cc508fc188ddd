using IndexSim.Core.Units;
using IndexSim.Models.Lsm.Files;

namespace IndexSim.Models.Lsm.Picking;

/// <summary>A file that may be compacted, as a picker sees it. It is valid only during the call.</summary>
public readonly ref struct FileCandidate
{
    private readonly SortedFile _file;
    private readonly Run _below;

    internal FileCandidate(SortedFile file, Run below)
    {
        _file = file;
        _below = below;
    }

    public KeyRange Range => _file.Range;

    public ScaledBytes Bytes => _file.Bytes;

    /// <summary>The size of the files that it overlaps in the next level, which its compaction would rewrite.</summary>
    public ScaledBytes OverlapBelow => _below.Overlapping(Range).Bytes;

    /// <summary>The number of the first flush that its entries came from, if the picker needs ages.</summary>
    public long OldestFlush => (long)_file.OldestTime;

    /// <summary>The number of the last flush that its entries came from, if the picker needs ages.</summary>
    public long NewestFlush => (long)_file.NewestTime;

    /// <summary>The share of its entries that are deletes. This looks at every entry.</summary>
    public double TombstoneShare() => (double)_file.CountTombstones() / _file.Count;

    /// <summary>The same as <see cref="OldestFlush"/>, with a fraction for its place in that flush.</summary>
    internal double OldestTime => _file.OldestTime;

    internal double NewestTime => _file.NewestTime;

    /// <inheritdoc cref="SortedFile.Weight"/>
    internal ScaledBytes Weight => _file.Weight;
}
