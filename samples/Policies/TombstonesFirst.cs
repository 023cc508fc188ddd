using IndexSim.Core;
using IndexSim.Models.Lsm.Picking;

namespace IndexSim.Samples;

/// <summary>
/// A file picker for leveled compaction. It prefers the files that hold deletes, so that the space of deleted rows
/// comes back sooner.
/// </summary>
[Component("tombstones-first", "Takes the file that overlaps least, with a discount for its deletes")]
public sealed record TombstonesFirstSettings : FilePickerSettings
{
    [Setting("A file of nothing but deletes counts as this many times its size. Assumed.", Unit.Number, Min = 1)]
    public double DeleteWeight { get; init; } = 10;

    public override FilePicker Create() => new TombstonesFirst(DeleteWeight);
}

internal sealed class TombstonesFirst(double deleteWeight) : FilePicker
{
    // The lowest rank goes first. A ratio of two sizes is the same in a miniature as at full size.
    public override double Rank(FileCandidate file)
    {
        double weight = 1 + ((deleteWeight - 1) * file.TombstoneShare());
        return file.OverlapBelow / (file.Bytes * weight);
    }
}
