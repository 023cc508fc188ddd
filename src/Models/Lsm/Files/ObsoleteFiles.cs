using IndexSim.Core;

namespace IndexSim.Models.Lsm.Files;

/// <summary>
/// Frees the space of files that no tree needs any more. RocksDB tells a running job's unfinished outputs only by their
/// numbers, so it keeps every file that is newer than its oldest running job until that job ends.
/// </summary>
internal sealed class ObsoleteFiles(IFileSystem files, bool waitsForJobs)
{
    // For each running job, the first number that it can give a file.
    private readonly List<long> _jobs = [];
    private readonly PriorityQueue<(IFile File, FileKind Kind), long> _kept = new();
    private readonly Stack<IFile> _emptied = new();
    private readonly Stack<IFile> _emptiedCold = new();
    private long _next;

    public long NumberFile() => _next++;

    /// <summary>Returns what <see cref="EndJob"/> needs.</summary>
    public long BeginJob()
    {
        _jobs.Add(_next);
        return _next;
    }

    public void EndJob(long firstNumber)
    {
        _jobs.Remove(firstNumber);
        while (_kept.TryPeek(out _, out long number) && !MustKeep(number))
        {
            (IFile file, FileKind kind) = _kept.Dequeue();
            file.Truncate();
            Emptied(kind).Push(file);
        }
    }

    /// <summary>Deletes a file now or later, and returns an empty one for the caller to use in its place.</summary>
    public IFile Delete(IFile file, long number, FileKind kind = FileKind.Data)
    {
        if (!MustKeep(number))
        {
            file.Truncate();
            return file;
        }

        _kept.Enqueue((file, kind), number);
        return Emptied(kind).TryPop(out IFile? empty) ? empty : files.Create(kind);
    }

    private Stack<IFile> Emptied(FileKind kind) => kind == FileKind.Cold ? _emptiedCold : _emptied;

    // Jobs are listed in the order in which they began.
    private bool MustKeep(long number) => waitsForJobs && _jobs.Count > 0 && number >= _jobs[0];
}
