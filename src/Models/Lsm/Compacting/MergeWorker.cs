using IndexSim.Core;
using IndexSim.Models.Lsm.Files;
using IndexSim.Models.Lsm.Jobs;

namespace IndexSim.Models.Lsm.Compacting;

/// <summary>
/// A flush or compaction thread. The keys are merged when a job starts; its reads, comparisons and writes are then
/// played in slices, and only after the last do the new files replace the old.
/// </summary>
internal sealed class MergeWorker(LsmEngine engine, bool flushes) : IWorker
{
    private readonly Steps _steps = engine.Store.Context.Steps;
    private readonly Compaction _job = new();
    private readonly List<HelperThread> _helpers = [];
    private LsmTree? _tree;
    private double _comparisons;
    private long _entries;
    private long _firstFile;
    private bool _isChecked;

    // The outputs that the job has begun to write, and their size.
    private (int Files, long Bytes) _begun;

    public string Pool => flushes ? "flush" : "compaction";

    public bool Flushes => flushes;

    public bool IsCompacting => !flushes && _tree is not null;

    /// <summary>How many threads its job could use now.</summary>
    public int ThreadsWanted =>
        _tree switch
        {
            null => 0,
            _ when flushes => engine.SealedMemtables,
            _ => _tree.Policy.CanBeShared(_job) ? _job.Outputs.Count : 1,
        };

    /// <summary>Adds this thread to the store, with others to share its jobs until there are so many in all.</summary>
    public void Start(int threads)
    {
        Background background = engine.Store.Context.Background;
        background.Add(this);
        _job.Io.ReadSize = (int)Size.RoundUp(engine.Jobs.CompactionReadSize, Size.Page);
        for (int number = 1; number < threads; number++)
        {
            _helpers.Add(new HelperThread(this, number, _steps));
            background.Add(_helpers[^1]);
        }
    }

    public bool Work()
    {
        if (_tree is null && !TryStart())
        {
            return false;
        }

        if (!PlaySlice() && !WaitForHelpers() && !CheckOutputs())
        {
            Finish(_tree!);
        }

        return true;
    }

    /// <summary>Notes the next slice of its job for the running thread. Returns false if none was left.</summary>
    public bool PlaySlice()
    {
        NumberBegunOutputs();
        long written = _job.Io.Writes.Done;
        bool hasPlayed = _job.Io.PlaySlice(engine.Store.Context, _comparisons, _entries);
        if (hasPlayed && _steps.IsTimed)
        {
            engine.RateLimiter?.Pay(_job.Io.Writes.Done - written, flushes);
        }

        return hasPlayed;
    }

    private bool WaitForHelpers()
    {
        HelperThread? busy = _helpers.Find(static helper => helper.Done.IsPending);
        _steps.Wait(busy?.Done ?? default);
        return busy is not null;
    }

    // These requests are small, but on a busy device each waits behind another job's large one.
    private bool CheckOutputs()
    {
        if (_isChecked || _job.Outputs.Count == 0)
        {
            return false;
        }

        _isChecked = true;
        foreach (SortedFile output in _job.Outputs)
        {
            output.File.AccessOnce(IoKind.Read);
        }

        _job.Outputs[0].File.AccessOnce(IoKind.Write);
        return true;
    }

    private bool TryStart()
    {
        _tree = flushes ? engine.PickFlush() : engine.PickCompaction(_job);
        if (_tree is null)
        {
            return false;
        }

        _firstFile = engine.Files.Obsolete.BeginJob();
        _comparisons = 0;
        _begun = default;
        _isChecked = !engine.Jobs.ChecksOutputs || _job.IsMove;
        if (_job.IsDrop)
        {
            return true;
        }

        if (_job.IsMove)
        {
            _job.Outputs.AddRange(_job.Inputs);
            _job.Outputs.Sort(static (a, b) => a.Range.Low.CompareTo(b.Range.Low));
            return true;
        }

        // Each entry is compared with the one before, to drop old versions, and costs a way through the merge's heap.
        _entries = flushes ? engine.Writer.Flush(_tree, _job) : engine.Writer.Compact(_tree, _job);
        _comparisons = _entries * (1 + Math.Log2(Math.Max(1, _job.Sources.Count)));
        _comparisons += flushes ? _tree.ComparisonsToSort : 0;
        _job.Io.ReadsTogether = Math.Max(1, _job.Sources.Count(static source => source.Run.Level == 0));
        engine.Store.Context.Background.IsWanted |= _helpers.Count > 0;
        return true;
    }

    // A file is numbered when it is begun, so a long job's last files are newer than the jobs that began after it.
    private void NumberBegunOutputs()
    {
        while (!_job.IsMove && _begun.Files < _job.Outputs.Count && _begun.Bytes <= _job.Io.Writes.Done)
        {
            SortedFile file = _job.Outputs[_begun.Files];
            file.Number = engine.Files.Obsolete.NumberFile();
            _begun = (_begun.Files + 1, _begun.Bytes + file.Sizes.Total);
        }
    }

    private void Finish(LsmTree tree)
    {
        _tree = null;
        int depth = _job.OutputLevel == 0 ? 0 : Math.Max(0, tree.Policy.DepthOf(_job));
        tree.Costs[depth].Insert += _comparisons;
        tree.Costs[depth].Written += _job.Io.Writes.Total;
        string? story = _steps.Watcher is null ? null : Story();
        tree.Policy.Finish(_job);
        engine.Files.Obsolete.EndJob(_firstFile);
        foreach (SortedFile input in _job.Inputs)
        {
            input.IsBusy = false;
            engine.Files.Close(input);
            if (!_job.IsMove)
            {
                tree.Blobs?.Release(input);
                engine.Files.Delete(input);
            }
        }

        bool pinsMetadata =
            !tree.Settings.CacheMetadata || (tree.Settings.PinL0Metadata && _job.IsOneFile && _job.OutputLevel == 0);
        foreach (SortedFile output in _job.Outputs)
        {
            engine.Files.Open(output, pinsMetadata);
        }

        if (flushes)
        {
            tree.DropOldestMemtable();
            engine.Store.TrimLog();
        }

        engine.Changed(tree);
        _steps.Watcher?.Invoke(new Picture(story!, tree.Draw()));
    }

    private string Story()
    {
        if (_job.IsMove)
        {
            return "files that overlap nothing move down unread";
        }

        if (_job.IsDrop)
        {
            return "the oldest files are deleted";
        }

        int read = _job.Inputs.Sum(file => file.Count);
        int written = _job.Outputs.Sum(file => file.Count);
        return flushes
            ? $"flush writes {written} keys"
            : $"merge reads {read} keys from {_job.Inputs.Count} files, and writes {written}";
    }
}
