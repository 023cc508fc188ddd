using IndexSim.Core.Units;
using IndexSim.Models.Lsm.Files;

namespace IndexSim.Models.Lsm.Leveled;

/// <summary>
/// RocksDB's kind of round robin. A cursor goes round each level, and one compaction takes as many files from there on
/// as the level is over its target. A compaction into a level ends a file at that level's cursor, so that the keys
/// which were just swept are not mixed with those which are next.
/// </summary>
internal sealed class LevelSweep(int levels, ScaledBytes maxCompaction)
{
    private readonly long?[] _cursors = new long?[levels];

    /// <summary>The first key of the file that is next in a level, or null if none has been taken yet.</summary>
    public long? CursorOf(int level) => _cursors[level];

    /// <summary>The files that are next. The first may be busy.</summary>
    public FileSpan Next(Run upper, Run below, ScaledBytes excess)
    {
        int first = FirstAtCursor(upper);
        var taken = new FileSpan(upper, first, first + 1);
        while (taken.Bytes < excess && taken.End < upper.Count && !upper.File(taken.End).IsBusy)
        {
            FileSpan wider = taken with { End = taken.End + 1 };
            FileSpan under = below.Overlapping(wider.Range);
            if (under.IsAnyBusy || wider.Bytes + under.Bytes > maxCompaction)
            {
                break;
            }

            taken = wider;
        }

        return taken;
    }

    public void Pass(FileSpan taken) =>
        _cursors[taken.Run.Level] = taken.Run.File(taken.End % taken.Run.Count).Range.Low;

    private int FirstAtCursor(Run level)
    {
        long cursor = _cursors[level.Level] ?? 0;
        int place = level.Find(cursor);
        bool startsBefore = place < level.Count && level.File(place).Range.Low < cursor;
        return (startsBefore ? place + 1 : place) % level.Count;
    }
}
