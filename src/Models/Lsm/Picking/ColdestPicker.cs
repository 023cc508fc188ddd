using IndexSim.Core;

namespace IndexSim.Models.Lsm.Picking;

/// <summary>RocksDB's kOldestLargestSeqFirst.</summary>
[Component("coldest", "Takes the file whose newest entry is oldest")]
internal sealed record ColdestPicker : FilePickerSettings
{
    public override double? MiniatureError => 0.15;

    public override bool NeedsAges => true;

    public override FilePicker Create() => new Picker();

    private sealed class Picker : FilePicker
    {
        public override double Rank(FileCandidate file) => file.NewestFlush;
    }
}
