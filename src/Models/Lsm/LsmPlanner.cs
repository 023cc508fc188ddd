using IndexSim.Core;
using IndexSim.Core.Stores;
using IndexSim.Models.Lsm.Blobs;
using IndexSim.Models.Miniatures;

namespace IndexSim.Models.Lsm;

internal sealed class LsmPlanner(LsmTreeSettings tree, DataSettings data) : EnginePlanner(data)
{
    // One cold blob holds a whole file, so under skew the files come to many times the data. Assumed.
    private const int MostBlobSpaceAmp = 12;

    // A stop that is set higher than this is meant never to be reached.
    private const int MostFlushedFiles = 100;

    // A table and the most secondary indexes that it may have.
    private const int MostTrees = 65;

    private readonly LsmSettings _lsm = tree.Lsm;

    public override long MaxScale => Math.Min(LsmMiniature.MaxScale(_lsm, Data), MaxScaleOfBlobs);

    public override long? CoarsestScale => Math.Min(LsmMiniature.CoarsestScale(_lsm, Data), MaxScaleOfBlobs);

    public override MiniatureAccuracy Accuracy =>
        new() { UncheckedFeatures = tree.Blobs.BlobFiles ? ["blob files"] : [] };

    public override double SpaceNeeded
    {
        get
        {
            double blobs = Data.Bytes + (Data.Rows * (double)BlobStore.RecordHeader);
            double blobFiles = tree.Blobs.BlobFiles ? MostBlobSpaceAmp * blobs : 0;
            double run = _lsm.RunSize(Data.Bytes, Data.Entries);
            return blobFiles + tree.Compaction.SpaceNeeded(_lsm, run, SpaceInFlight());
        }
    }

    public override double OverwritesToAge => tree.Compaction.OverwritesToAge ?? base.OverwritesToAge;

    private long MaxScaleOfBlobs => LsmMiniature.MaxScaleOfBlobs(tree.Blobs, Data);

    // The log, and flushed files up to the stop.
    private double SpaceInFlight()
    {
        double memtables = (2.0 * _lsm.Memtables) + Math.Min(_lsm.L0Stop, MostFlushedFiles);
        return memtables * _lsm.MemtableSize * Math.Min(Data.Entries / Data.Rows, MostTrees);
    }
}
