using IndexSim.Core;
using IndexSim.Models.Lsm.Files;
using IndexSim.Models.Miniatures;

namespace IndexSim.Models.Lsm.Leveled;

/// <summary>
/// LevelDB's compactions on account of gets. A get that has to go on to a second file charges a seek to the first. A
/// file that has wasted as many seeks as its compaction would cost is compacted, once no level is over its size.
/// </summary>
internal sealed class SeekCompaction(LsmMiniature miniature)
{
    // Both are from LevelDB's version_set.cc.
    private const int BytesPerSeek = 16 * Size.KiB;
    private const int FewestSeeks = 100;

    /// <summary>The first file to use up its seeks since the tree last changed.</summary>
    public (Run Run, SortedFile File)? Due { get; private set; }

    /// <summary>Returns whether that made a compaction due.</summary>
    public bool Charge(Run run, SortedFile file)
    {
        file.WastedSeeks++;
        double allowed = Math.Max(FewestSeeks * file.RealFiles, miniature.AtFullSize(file.Bytes) / BytesPerSeek);
        if (Due is not null || miniature.AtFullSize(file.WastedSeeks) < allowed)
        {
            return false;
        }

        Due = (run, file);
        return true;
    }

    public void Forget() => Due = null;
}
