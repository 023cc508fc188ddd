using IndexSim.Core;
using IndexSim.Core.Stores;

namespace IndexSim.Models.Lsm.Picking;

[Component("round-robin", "Takes each file in key order, as LevelDB does")]
internal sealed record RoundRobinPicker : FilePickerSettings
{
    public override double? MiniatureError => MiniatureAccuracy.UsualError;

    public override FilePicker Create() => new Picker();

    private sealed class Picker : FilePicker
    {
        // The key after the last file taken.
        private long _cursor;

        // How many times the cursor has gone round. A file's rank is the round in which it will be reached.
        private long _round;

        public override double Rank(FileCandidate file) => file.Range.High < _cursor ? _round + 1 : _round;

        public override void Picked(FileCandidate file, double rank)
        {
            _round = (long)rank;
            _cursor = file.Range.High + 1;
        }
    }
}
