using IndexSim.Core;
using IndexSim.Core.Stores;

namespace IndexSim.Models.Lsm.Picking;

/// <summary>RocksDB's kMinOverlappingRatio.</summary>
[Component("least-overlap", "Takes the file with the fewest bytes below for each of its own")]
internal sealed record LeastOverlapPicker : FilePickerSettings
{
    public override string ComparedWith => "RocksDB 8.5.3";

    public override double? MiniatureError => MiniatureAccuracy.UsualError;

    public override FilePicker Create() => new Picker();

    private sealed class Picker : FilePicker
    {
        public override double Rank(FileCandidate file) => file.OverlapBelow / file.Weight;
    }
}
