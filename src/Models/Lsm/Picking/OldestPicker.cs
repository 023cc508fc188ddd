using IndexSim.Core;

namespace IndexSim.Models.Lsm.Picking;

/// <summary>RocksDB's kOldestSmallestSeqFirst.</summary>
[Component("oldest", "Takes the file whose oldest entry is oldest")]
internal sealed record OldestPicker : FilePickerSettings
{
    public override bool IsCheckedInMiniature => true;

    public override bool NeedsAges => true;

    public override FilePicker Create() => new Picker();

    private sealed class Picker : FilePicker
    {
        public override double Rank(FileCandidate file) => file.OldestFlush;
    }
}
