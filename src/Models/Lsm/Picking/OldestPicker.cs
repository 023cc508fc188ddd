using IndexSim.Core;
using IndexSim.Core.Stores;

namespace IndexSim.Models.Lsm.Picking;

/// <summary>RocksDB's kOldestSmallestSeqFirst.</summary>
[Component("oldest", "Takes the file whose oldest entry is oldest")]
internal sealed record OldestPicker : FilePickerSettings
{
    public override double? MiniatureError => MiniatureAccuracy.UsualError;

    public override bool NeedsAges => true;

    public override FilePicker Create() => new Picker();

    private sealed class Picker : FilePicker
    {
        public override double Rank(FileCandidate file) => file.OldestTime;
    }
}
