using IndexSim.Core;
using IndexSim.Core.Stores;
using IndexSim.Models.Lsm.Blobs;
using IndexSim.Models.Lsm.Fifo;
using IndexSim.Models.Lsm.Leveled;
using IndexSim.Models.Miniatures;

namespace IndexSim.Models.Lsm;

/// <summary>Plans for trees with any of these settings, as if the most demanding of them held all the data.</summary>
internal sealed class LsmPlanner(IReadOnlyList<LsmTreeSettings> trees, DataSettings data) : EnginePlanner(data)
{
    // One cold blob holds a whole file, so under skew the files come to many times the data. Assumed.
    private const int MostBlobSpaceAmp = 12;

    // Without compaction every version stays. This many a row are assumed to cover a warm-up and a run.
    private const int MostVersions = 20;

    // A stop that is set higher than this is meant never to be reached.
    private const int MostFlushedFiles = 100;

    // A table and the most secondary indexes that it may have.
    private const int MostTrees = 65;

    public override long MaxScale =>
        trees.Min(tree => Math.Min(LsmMiniature.MaxScale(tree.Lsm, Data), MaxScaleOfBlobs(tree)));

    public override long? CoarsestScale =>
        trees.Min(tree => Math.Min(LsmMiniature.CoarsestScale(tree.Lsm, Data), MaxScaleOfBlobs(tree)));

    public override MiniatureAccuracy Accuracy =>
        new() { UncheckedFeatures = trees.Any(tree => tree.Blobs.BlobFiles) ? ["blob files"] : [] };

    public override double SpaceNeeded => trees.Max(SpaceNeededBy);

    public override double SpaceForOverlap => trees.Max(ObsoleteSpaceOf);

    // FIFO compaction deletes live rows to stay within its size.
    public override double LeastSpace => trees.Any(tree => tree.Compaction is FifoCompaction) ? 0 : base.LeastSpace;

    public override double OverwritesToAge =>
        trees.Max(tree => tree.Compaction.OverwritesToAge ?? base.OverwritesToAge);

    public override bool AgesSmoothly =>
        trees.All(tree => tree.Compaction is LeveledCompaction && !tree.Blobs.BlobFiles);

    private long MaxScaleOfBlobs(LsmTreeSettings tree) => LsmMiniature.MaxScaleOfBlobs(tree.Blobs, Data);

    private double SpaceNeededBy(LsmTreeSettings tree)
    {
        LsmSettings lsm = tree.Lsm;
        double blobs = Data.Bytes + (Data.Rows * (double)BlobStore.RecordHeader);
        double blobFiles = tree.Blobs.BlobFiles ? MostBlobSpaceAmp * blobs : 0;
        double run = lsm.RunSize(Data.Bytes, Data.Entries);
        if (!lsm.AutoCompaction)
        {
            return blobFiles + (MostVersions * run) + SpaceInFlight(lsm);
        }

        return blobFiles + tree.Compaction.SpaceNeeded(lsm, run, SpaceInFlight(lsm));
    }

    // While the largest merge runs, each other thread can write as much, and leave it all obsolete.
    private double ObsoleteSpaceOf(LsmTreeSettings tree)
    {
        double largest = tree.Compaction.LargestMerge(tree.Lsm.RunSize(Data.Bytes, Data.Entries));
        return tree.Lsm.KeepsObsoleteFiles ? (tree.Lsm.CompactionThreads - 1) * largest : 0;
    }

    // The log, and flushed files up to the stop.
    private double SpaceInFlight(LsmSettings lsm)
    {
        double memtables = (2.0 * lsm.Memtables) + Math.Min(lsm.L0Stop, MostFlushedFiles);
        return memtables * lsm.MemtableSize * Math.Min(Data.Entries / Data.Rows, MostTrees);
    }
}
