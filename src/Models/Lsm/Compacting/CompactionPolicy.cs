using System.Runtime.InteropServices;
using IndexSim.Core;
using IndexSim.Core.Units;
using IndexSim.Models.Lsm.Files;
using IndexSim.Models.Lsm.Leveled;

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

    /// <summary>How many of the oldest runs belong on the cold device.</summary>
    internal int ColdLevels { get; set; }

    /// <summary>Null unless gets set off compactions.</summary>
    private protected SeekCompaction? Seeks { get; init; }

    /// <summary>Where a merge of everything goes.</summary>
    private protected virtual int FullMergeLevel => Runs[^1].Level;

    /// <summary>Plans a compaction and reserves its inputs, if one is due and its files are free.</summary>
    internal bool TryStart(Compaction job, bool isAutomatic = true)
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
        _hasChanged &= isAutomatic;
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
            InstallFlush(job);
        }
        else
        {
            Install(job);
        }

        _hasChanged = true;
        Seeks?.Forget();
        Reassess();
    }

    /// <summary>Whether a run older than the job's inputs meets a range. If not, tombstones there can go.</summary>
    internal virtual bool HasOlderData(Compaction job, KeyRange range) => job.Sources[^1].Run != RunList[^1];

    /// <summary>Whether the job writes the level that has <see cref="LsmSettings.LastLevelCompression"/>.</summary>
    internal virtual bool IsLastLevel(Compaction job) => !HasOlderData(job, job.Range);

    internal Codec CodecFor(Compaction job, BlockCodecs codecs) =>
        job.IsFlush ? codecs.At(0, isLast: false) : codecs.At(CodecDepthOf(job), IsLastLevel(job));

    /// <summary>Which device the job's outputs belong on. A file cannot move to another without being copied.</summary>
    internal FileKind KindFor(Compaction job) =>
        ColdLevels > 0 && !job.IsFlush && RunsBelow(job) < ColdLevels ? FileKind.Cold : FileKind.Data;

    /// <summary>A get looked here first, and had to go on. Returns whether that made a compaction due.</summary>
    internal bool ChargeSeek(Run run, SortedFile file)
    {
        bool isDue = Seeks?.Charge(run, file) ?? false;
        _hasChanged |= isDue;
        return isDue;
    }

    /// <summary>Whether subcompactions may divide the job. An output that is one file cannot be divided.</summary>
    internal virtual bool CanBeShared(Compaction job) => !job.IsOneFile;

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

    /// <summary>
    /// How many of the newest runs are best merged among themselves, and the bytes that this writes for each run that
    /// it saves. A run joins for as long as that cost falls.
    /// </summary>
    private protected (int Count, ScaledBytes CostPerRunSaved) NewestWorthMerging(int mostRuns, ScaledBytes mostBytes)
    {
        int count = 0;
        ScaledBytes bytes = ScaledBytes.Zero;
        ScaledBytes cost = ScaledBytes.Unlimited;
        while (count < mostRuns && !RunList[count].IsBusy)
        {
            bytes += RunList[count].Bytes;
            if (count > 0 && (bytes / count > cost || bytes > mostBytes))
            {
                break;
            }

            cost = bytes / count;
            count++;
        }

        return (count, cost);
    }

    /// <summary>Like <see cref="Bytes"/>, with what their tombstones add.</summary>
    private protected ScaledBytes Weight(int first, int end)
    {
        ScaledBytes weight = ScaledBytes.Zero;
        for (int i = first; i < end; i++)
        {
            weight += RunList[i].Weight;
        }

        return weight;
    }

    /// <summary>How many runs are older than a compaction's output.</summary>
    private protected virtual int RunsBelow(Compaction job) => RunList.Count - 1 - RunList.IndexOf(job.Sources[^1].Run);

    /// <summary>Whether all the job's inputs already lie on the device that its outputs belong on.</summary>
    private protected bool StaysOnDevice(Compaction job)
    {
        FileKind kind = KindFor(job);
        bool stays = true;
        foreach (SortedFile input in job.Inputs)
        {
            stays &= input.Kind == kind;
        }

        return stays;
    }

    /// <summary>The depth whose codec a compaction's output has.</summary>
    private protected virtual int CodecDepthOf(Compaction job) => DepthOf(job);

    private protected virtual void InstallFlush(Compaction job) => AddRun(0, job);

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
