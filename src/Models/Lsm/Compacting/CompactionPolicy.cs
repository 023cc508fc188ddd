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

    public bool WantsFullMerge { get; set; }

    /// <summary>Plans a compaction and reserves its inputs, if one is due and its files are free.</summary>
    public bool TryStart(Compaction job)
    {
        if (WantsFullMerge && Runs.Count > 0)
        {
            WantsFullMerge = false;
            job.Clear();
            foreach (Run run in Runs)
            {
                job.Add(run.All());
            }

            job.OutputLevel = FullMergeLevel;
            return true;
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
        if (job.Inputs.Count == 0)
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

    /// <summary>Whether a run older than the job's inputs has a file that meets a range. If not, tombstones there can go.</summary>
    public abstract bool HasOlderData(Compaction job, KeyRange range);

    protected abstract int FullMergeLevel { get; }

    protected abstract bool Pick(Compaction job);

    protected abstract void Install(Compaction job);

    /// <summary>Works out the debt, and whatever else picking needs, after the runs have changed.</summary>
    protected abstract void Reassess();

    /// <summary>Replaces a job's source runs, which are adjacent and wholly merged, with one run of its outputs.</summary>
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
