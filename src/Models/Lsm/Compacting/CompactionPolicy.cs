using System.Runtime.InteropServices;
using IndexSim.Core;
using IndexSim.Core.Units;
using IndexSim.Models.Lsm.Files;

namespace IndexSim.Models.Lsm.Compacting;

/// <summary>
/// Owns one tree's runs, and decides which to merge and where the result goes. A policy that merges whole runs has only
/// to say which: they must be neighbours in age, and the run that they make takes their place.
/// </summary>
public abstract class CompactionPolicy
{
    private readonly Stack<Run> _spareRuns = new();
    private bool _hasChanged;

    /// <summary>The runs that hold files, newest first.</summary>
    public IReadOnlyList<Run> Runs => RunList;

    /// <summary>An estimate of the bytes that compactions must write before the tree is in shape.</summary>
    public ScaledBytes Debt { get; protected set; }

    /// <summary>The count that the L0 slowdown and stop are compared with.</summary>
    public abstract int FlushedFiles { get; }

    /// <summary>How many flushes it takes for the policy's work to repeat itself. A run should see several.</summary>
    public abstract int FlushesPerMerge { get; }

    /// <summary>The same as <see cref="Runs"/>, as a list that can be gone through without allocating.</summary>
    internal List<Run> RunList { get; } = [];

    /// <summary>Whether picking looks at how old files' entries are.</summary>
    internal virtual bool NeedsAges => false;

    internal bool WantsFullMerge { get; set; }

    /// <summary>Where a merge of everything goes.</summary>
    private protected virtual int FullMergeLevel => Runs[^1].Level;

    /// <summary>Plans a compaction and reserves its inputs, if one is due and its files are free.</summary>
    internal bool TryStart(Compaction job)
    {
        if (WantsFullMerge && Runs.Count > 0)
        {
            WantsFullMerge = false;
            job.Clear();
            job.OutputLevel = FullMergeLevel;
            Reserve(job, 0, Runs.Count);
            return true;
        }

        // Idle threads ask often, and the answer cannot change until the tree does.
        if (_hasChanged)
        {
            job.Clear();
            Pick(job);
            _hasChanged = job.Inputs.Count > 0;
        }

        return _hasChanged;
    }

    /// <summary>Makes a job's outputs visible in place of its inputs. A flush has no inputs.</summary>
    internal void Finish(Compaction job)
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

    /// <summary>Whether a run older than the job's inputs meets a range. If not, tombstones there can go.</summary>
    internal virtual bool HasOlderData(Compaction job, KeyRange range) => job.Sources[^1].Run != RunList[^1];

    /// <summary>How many levels in use lie above the job's output.</summary>
    internal virtual int DepthOf(Compaction job) => job.OutputLevel;

    /// <summary>How many levels in use lie above a run.</summary>
    internal virtual int DepthOf(Run run) => run.Level;

    /// <summary>The size of the run that a job's output joins, if that is more than the output.</summary>
    internal virtual ScaledBytes RunBytesAt(Compaction job) => ScaledBytes.Zero;

    /// <summary>Calls <see cref="Reserve"/> for the runs to merge next, or does nothing if no merge is due.</summary>
    protected abstract void Pick(Compaction job);

    /// <summary>Works out the debt, and whatever else picking needs, after the runs have changed.</summary>
    protected virtual void Reassess() { }

    /// <summary>Makes the runs from <paramref name="first"/> up to <paramref name="end"/> the job's inputs.</summary>
    protected void Reserve(Compaction job, int first, int end)
    {
        // Merging a run twice, or around one that lies between, would bring old versions of rows back.
        if (job.Inputs.Count > 0 || IsAnyBusy(first, end))
        {
            throw new CaseStoppedException(
                Status.Unsupported,
                "The compaction policy chose a busy run, or two sets of runs for one job."
            );
        }

        for (int i = first; i < end; i++)
        {
            job.Add(RunList[i].All());
        }
    }

    protected bool IsAnyBusy(int first, int end) =>
        RunList.FindIndex(first, end - first, static run => run.IsBusy) >= 0;

    /// <summary>The size of the runs from <paramref name="first"/> up to <paramref name="end"/>.</summary>
    protected ScaledBytes Bytes(int first, int end)
    {
        ScaledBytes bytes = ScaledBytes.Zero;
        for (int i = first; i < end; i++)
        {
            bytes += RunList[i].Bytes;
        }

        return bytes;
    }

    /// <summary>Where the runs end that have the same level as the one at <paramref name="first"/>.</summary>
    protected int TierEnd(int first)
    {
        int end = first;
        while (end < RunList.Count && RunList[end].Level == RunList[first].Level)
        {
            end++;
        }

        return end;
    }

    /// <summary>Replaces a job's source runs, which are adjacent and wholly merged, with one of its outputs.</summary>
    private protected virtual void Install(Compaction job)
    {
        int place = RunList.IndexOf(job.Sources[0].Run);
        foreach ((Run source, _) in job.Sources)
        {
            RemoveRun(source);
        }

        AddRun(place, job);
    }

    private protected void RemoveRun(Run run)
    {
        RunList.Remove(run);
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
            RunList.Insert(place, run);
        }
    }
}
