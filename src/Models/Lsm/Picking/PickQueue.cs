using IndexSim.Models.Lsm.Files;

namespace IndexSim.Models.Lsm.Picking;

/// <summary>
/// One level's files in the order in which they should be compacted. A job changes only its neighbours' ranks, so only
/// those are worked out again, and their old places in the queue go stale.
/// </summary>
internal sealed class PickQueue(Run level, Run below, FilePicker picker)
{
    private readonly PriorityQueue<(SortedFile File, int Stamp), Rank> _queue = new();
    private readonly List<((SortedFile, int) Place, Rank Rank)> _passedOver = [];

    /// <summary>The level or the one below has changed within a range.</summary>
    public void Refresh(KeyRange range)
    {
        bool isMostlyStale = _queue.Count > (4 * level.Count) + 64;
        if (isMostlyStale)
        {
            _queue.Clear();
        }

        FileSpan files = isMostlyStale ? level.All() : level.Overlapping(range);
        for (int i = files.First; i < files.End; i++)
        {
            SortedFile file = level.File(i);
            file.Stamp++;
            double cost = picker.Rank(new FileCandidate(file, below));
            _queue.Enqueue((file, file.Stamp), new Rank(cost, file.Range.Low));
        }
    }

    /// <summary>The next file in order, or null. Call <see cref="Rewind"/> after the last call.</summary>
    public SortedFile? Next()
    {
        while (_queue.TryDequeue(out (SortedFile File, int Stamp) place, out Rank rank))
        {
            if (place.File.Stamp == place.Stamp)
            {
                _passedOver.Add((place, rank));
                return place.File;
            }
        }

        return null;
    }

    public void Rewind(SortedFile? taken)
    {
        foreach (((SortedFile, int) place, Rank rank) in _passedOver)
        {
            _queue.Enqueue(place, rank);
        }

        if (taken is not null)
        {
            picker.Picked(new FileCandidate(taken, below), _passedOver[^1].Rank.Cost);
        }

        _passedOver.Clear();
    }

    private readonly record struct Rank(double Cost, long Key) : IComparable<Rank>
    {
        public int CompareTo(Rank other) => Cost != other.Cost ? Cost.CompareTo(other.Cost) : Key.CompareTo(other.Key);
    }
}
