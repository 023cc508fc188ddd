using IndexSim.Core;
using IndexSim.Core.Metrics;

namespace IndexSim.Models.Hashing;

/// <summary>
/// Linear hashing (Litwin, VLDB 1980). There is no directory: buckets split in a fixed order, at the split pointer, and
/// a full bucket whose turn has not come takes overflow pages. A round of splits doubles the table. It leaves out
/// contraction and partial expansions, and places pages in the order of their allocation.
/// </summary>
internal sealed class LinearHash : HashTable
{
    private readonly LinearHashSettings _settings;

    // The buckets that there were when this round began.
    private int _round = 1;

    public LinearHash(BufferPool pool, IndexSpec spec, LinearHashSettings settings)
        : base(pool, spec, settings)
    {
        _settings = settings;
        Buckets.Add(File.NewPage());
    }

    private int SplitPointer => Buckets.Count - _round;

    public override void CheckInvariants()
    {
        base.CheckInvariants();
        for (int bucket = 0; bucket < Buckets.Count; bucket++)
        {
            bool isSplit = bucket < SplitPointer || bucket >= _round;
            int hashValues = isSplit ? 2 * _round : _round;
            Invariant.Require(
                1 << Buckets[bucket].Depth == hashValues,
                "the buckets behind the split pointer, and their siblings, use one more bit"
            );
        }
    }

    protected override BucketPage BucketOf(long key)
    {
        int bucket = (int)BucketFile.HashOf(key) & ((2 * _round) - 1);
        return Buckets[bucket < Buckets.Count ? bucket : bucket - _round];
    }

    protected override void Add(long key, Entry entry)
    {
        int pages = File.Pages;
        BucketPage page = File.Add(BucketOf(key), key, entry);
        bool overflowed = File.Pages > pages || page.Count > _settings.SplitRows;
        if (overflowed && _settings.SplitOnOverflow)
        {
            Split(key);
        }

        while (!_settings.SplitOnOverflow && File.Used > _settings.SplitLoad * Buckets.Count * File.Usable)
        {
            Split(key);
        }
    }

    protected override void AddFigures(Dictionary<string, double> structure) =>
        structure[Metric.SplitShare.Key] = (double)SplitPointer / _round;

    protected override string Label(int bucket) =>
        bucket == SplitPointer ? $"bucket {bucket} (next)" : $"bucket {bucket}";

    private void Split(long cause)
    {
        int bucket = SplitPointer;
        Buckets.Add(File.Split(Buckets[bucket]));
        if (SplitPointer == _round)
        {
            _round *= 2;
        }

        Store.Context.Steps.Watcher?.Invoke(
            new Picture($"key {PictureRow.Name(cause)} splits bucket {bucket}, at the split pointer", Draw())
        );
    }
}
