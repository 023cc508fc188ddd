using IndexSim.Core;

namespace IndexSim.Models.Lsm.Picking;

/// <summary>RocksDB's kByCompensatedSize.</summary>
[Component("largest", "Takes the largest file")]
internal sealed record LargestPicker : FilePickerSettings
{
    public override double? MiniatureError => 0.07;

    public override FilePicker Create() => new Picker();

    private sealed class Picker : FilePicker
    {
        public override double Rank(FileCandidate file) => -file.Weight.Value;
    }
}
