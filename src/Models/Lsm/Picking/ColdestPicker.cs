using IndexSim.Core;
using IndexSim.Core.Stores;

namespace IndexSim.Models.Lsm.Picking;

/// <summary>RocksDB's kOldestLargestSeqFirst.</summary>
[Component("coldest", "Takes the file whose newest entry is oldest")]
internal sealed record ColdestPicker : FilePickerSettings
{
    public override double? MiniatureError => MiniatureAccuracy.UsualError;

    public override bool NeedsAges => true;

    public override FilePicker Create() => new Picker();

    private sealed class Picker : FilePicker
    {
        public override double Rank(FileCandidate file) => file.NewestTime;
    }
}
