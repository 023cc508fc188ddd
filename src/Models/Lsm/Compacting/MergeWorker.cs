using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>
/// A flush or compaction thread. The keys are merged when a job starts; its reads, comparisons and writes are then played in
/// slices, and only after the last do the new files replace the old.
/// </summary>
internal sealed class MergeWorker(LsmEngine engine, bool flushes) : IWorker
{
    private readonly Steps _steps = engine.Store.Context.Steps;
    private readonly Compaction _job = new();
    private LsmTree? _tree;
    private Progress _read;
    private Progress _written;
    private double _comparisons;

    public string Pool => flushes ? "flush" : "compaction";

    public bool Work()
    {
        if (_tree is null && !TryStart())
        {
            return false;
        }

        if (_read.Done + _written.Done == _read.Total + _written.Total)
        {
            Finish(_tree!);
            return true;
        }

        long before = _read.Done + _written.Done;
        if (_written.Done < _written.Total)
        {
            (SortedFile output, long offset, int length) = _written.Take(_job.Outputs, _steps.Slice);
            engine.Store.Context.Space.Add(length);
            output.File.WriteStream(offset, length, flushes ? Cause.Flush : Cause.Compaction);
        }

        // Reading keeps pace with writing.
        while (_read.Done < _read.Total && (double)_read.Done * _written.Total <= (double)_written.Done * _read.Total)
        {
            (SortedFile input, long offset, int length) = _read.Take(_job.Inputs, _steps.Slice);
            input.File.ReadStream(offset, length);
        }

        _steps.Compare(_comparisons * (_read.Done + _written.Done - before) / (_read.Total + _written.Total));
        return true;
    }

    private bool TryStart()
    {
        _tree = flushes ? engine.PickFlush() : engine.PickCompaction(_job);
        if (_tree is null)
        {
            return false;
        }

        (_read, _written) = (default, default);
        if (_job.IsMove)
        {
            _job.Outputs.AddRange(_job.Inputs);
            _job.Outputs.Sort(static (a, b) => a.Range.Low.CompareTo(b.Range.Low));
            return true;
        }

        // Each entry is compared with the one before, to drop old versions, and costs a way through the merge's heap.
        long entries = flushes ? engine.Writer.Flush(_tree, _job) : engine.Writer.Compact(_tree, _job);
        _comparisons = entries * (1 + Math.Log2(Math.Max(1, _job.Sources.Count)));
        _read.Total = _job.InputBytes;
        foreach (SortedFile output in _job.Outputs)
        {
            _written.Total += output.Bytes;
        }

        return true;
    }

    private void Finish(LsmTree tree)
    {
        _tree = null;
        foreach (SortedFile input in _job.Inputs)
        {
            input.IsBusy = false;
        }

        tree.Policy.Finish(_job);
        if (!_job.IsMove)
        {
            foreach (SortedFile input in _job.Inputs)
            {
                engine.Files.Delete(input);
            }

            foreach (SortedFile output in _job.Outputs)
            {
                engine.Files.Open(output);
            }
        }

        if (flushes)
        {
            tree.DropOldestMemtable();
            engine.Store.TrimLog();
        }

        engine.Changed(tree);
    }

    /// <summary>How far through a list of files a job has got.</summary>
    private struct Progress
    {
        public long Total;
        public long Done;
        private int _file;
        private long _offset;

        public (SortedFile File, long Offset, int Length) Take(List<SortedFile> files, long most)
        {
            (SortedFile file, long offset) = (files[_file], _offset);
            int length = (int)Math.Min(most, file.Bytes - offset);
            Done += length;
            (_file, _offset) = offset + length == file.Bytes ? (_file + 1, 0) : (_file, offset + length);
            return (file, offset, length);
        }
    }
}
