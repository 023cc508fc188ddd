namespace IndexSim.Models;

/// <summary>
/// Textbook tiering: the oldest <c>fanout</c> runs of a tier are merged into one run of the next, and the last tier is
/// merged into a single run once it holds too much garbage. Runs that do not overlap are joined without being
/// rewritten.
/// </summary>
internal sealed class TieredPolicy(LsmSettings settings, double maxSpaceAmp, Func<double> liveBytes) : CompactionPolicy
{
    private readonly int _fanout = (int)Math.Round(settings.Fanout);
    private int _flushedFiles;

    public override int FlushedFiles => _flushedFiles;

    public override int FlushesPerMerge => _fanout;

    protected override int FullMergeLevel => Math.Max(1, Runs[^1].Level);

    public override int DepthOf(Compaction job) => job.OutputLevel;

    protected override bool Pick(Compaction job)
    {
        for (int first = 0, end; first < Runs.Count; first = end)
        {
            end = TierEnd(first);
            bool holdsTooMuch = HoldsTooMuch(first, end);
            if ((holdsTooMuch || end - first >= _fanout) && !Runs[end - 1].IsBusy)
            {
                int newest = holdsTooMuch ? first : end - _fanout;
                job.OutputLevel = holdsTooMuch ? FullMergeLevel : Runs[first].Level + 1;
                job.IsMove = !holdsTooMuch && AreDisjoint(newest, end);
                return Reserve(job, newest, end);
            }
        }

        return false;
    }

    protected override void Install(Compaction job) => ReplaceRuns(job);

    protected override void Reassess()
    {
        Debt = 0;
        _flushedFiles = 0;
        for (int first = 0, end; first < Runs.Count; first = end)
        {
            end = TierEnd(first);
            Debt += HoldsTooMuch(first, end) || end - first >= _fanout ? Bytes(first, end) : 0;
            _flushedFiles = Runs[first].Level == 0 ? Math.Min(end, end - _fanout + settings.L0Trigger) : _flushedFiles;
        }
    }

    private bool HoldsTooMuch(int first, int end) =>
        end == Runs.Count && end - first > 1 && Bytes(first, end) >= maxSpaceAmp * liveBytes();

    private bool AreDisjoint(int first, int end)
    {
        for (int i = first; i < end; i++)
        {
            for (int j = i + 1; j < end; j++)
            {
                if (Runs[i].All().Range.Meets(Runs[j].All().Range))
                {
                    return false;
                }
            }
        }

        return true;
    }
}
