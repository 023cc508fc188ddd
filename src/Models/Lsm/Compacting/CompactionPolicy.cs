using System.Runtime.InteropServices;

namespace IndexSim.Models;

/// <summary>Owns one tree's runs, and decides which to merge and where the result goes.</summary>
internal abstract class CompactionPolicy
{
    private readonly Stack<Run> _spareRuns = new();
    private bool _hasChanged;

    /// <summary>The runs that hold files, newest first.</summary>
    public List<Run> Runs { get; } = [];

    /// <summary>An estimate of the bytes that compactions must write before the tree is in shape.</summary>
    public long Debt { get; protected set; }

    /// <summary>The count that the L0 slowdown and stop are compared with.</summary>
    public abstract int FlushedFiles { get; }

    public abstract int FlushesPerMerge { get; }

    /// <summary>Whether picking looks at how old files' entries are.</summary>
    public virtual bool NeedsAges => false;

    /// <summary>Whether <see cref="Debt"/> slows and stops writes.</summary>
    public virtual bool IsDebtLimited => true;

    public bool WantsFullMerge { get; set; }

    /// <summary>Plans a compaction and reserves its inputs, if one is due and its files are free.</summary>
    public bool TryStart(Compaction job)
    {
        if (WantsFullMerge && Runs.Count > 0)
        {
            WantsFullMerge = false;
            job.Clear();
            job.OutputLevel = FullMergeLevel;
            return Reserve(job, 0, Runs.Count);
        }

        // Idle threads ask often, and the answer cannot change until the tree does.
        if (_hasChanged)
        {
            job.Clear();
            _hasChanged = Pick(job);
        }

        return _hasChanged;
    }

    /// <summary>Makes a job's outputs visible in place of its inputs. A flush has no inputs.</summary>
    public void Finish(Compaction job)
    {
        if (job.IsFlush)
        {
            AddRun(0, job);
        }
        else
        {
            Install(job);
        }

        _hasChanged = true;
        Reassess();
    }

    /// <summary>
    /// Whether a run older than the job's inputs has a file that meets a range. If not, tombstones there can go.
    /// </summary>
    public virtual bool HasOlderData(Compaction job, KeyRange range) => job.Sources[^1].Run != Runs[^1];

    /// <summary>How many levels in use lie above the job's output.</summary>
    public virtual int DepthOf(Compaction job) => job.IsFlush ? 0 : int.MaxValue;

    /// <summary>How many levels in use lie above a run.</summary>
    public virtual int DepthOf(Run run) => run.Level;

    /// <summary>The size of the run that a job's output joins, if that is more than the output.</summary>
    public virtual long RunBytesAt(Compaction job) => 0;

    protected abstract int FullMergeLevel { get; }

    protected abstract bool Pick(Compaction job);

    protected abstract void Install(Compaction job);

    /// <summary>Works out the debt, and whatever else picking needs, after the runs have changed.</summary>
    protected abstract void Reassess();

    /// <summary>Makes adjacent runs the job's inputs, and returns true.</summary>
    protected bool Reserve(Compaction job, int first, int end)
    {
        for (int i = first; i < end; i++)
        {
            job.Add(Runs[i].All());
        }

        return true;
    }

    /// <summary>Where the runs of one level end.</summary>
    protected int TierEnd(int first)
    {
        int end = first;
        while (end < Runs.Count && Runs[end].Level == Runs[first].Level)
        {
            end++;
        }

        return end;
    }

    protected long Bytes(int first, int end)
    {
        long bytes = 0;
        for (int i = first; i < end; i++)
        {
            bytes += Runs[i].Bytes;
        }

        return bytes;
    }

    /// <summary>
    /// Replaces a job's source runs, which are adjacent and wholly merged, with one run of its outputs.
    /// </summary>
    protected void ReplaceRuns(Compaction job)
    {
        int place = Runs.IndexOf(job.Sources[0].Run);
        foreach ((Run source, _) in job.Sources)
        {
            RemoveRun(source);
        }

        AddRun(place, job);
    }

    protected void RemoveRun(Run run)
    {
        Runs.Remove(run);
        run.Clear();
        _spareRuns.Push(run);
    }

    private void AddRun(int place, Compaction job)
    {
        if (job.Outputs.Count > 0)
        {
            Run run = _spareRuns.TryPop(out Run? spare) ? spare : new Run();
            run.Level = job.OutputLevel;
            run.Replace(run.All(), CollectionsMarshal.AsSpan(job.Outputs));
            Runs.Insert(place, run);
        }
    }
}
