using IndexSim.Core;
using IndexSim.Core.Units;

namespace IndexSim.Models.Shared.Logs;

/// <summary>A log in files of one size. A full file is sealed, and the next record starts another.</summary>
internal sealed class RotatingLog(Store store, AppendLog log, ScaledBytes fileSize)
{
    private readonly Queue<LogSegment> _files = new();
    private readonly Stack<LogSegment> _spare = new();

    public long Position => log.Position;

    public int Files => _files.Count;

    public bool HasOpenFile => log.Head is not null;

    /// <summary>Returns whether the record filled its file.</summary>
    public bool Append(int bytes)
    {
        LogSegment file = log.Head ?? OpenFile();
        log.Append(bytes);
        if (file.Size < fileSize)
        {
            return false;
        }

        log.Seal();
        return true;
    }

    /// <summary>
    /// Deletes the oldest file, if it has been written and ends by a position. Returns whether it did.
    /// </summary>
    public bool TryDeleteOldest(long position)
    {
        if (!_files.TryPeek(out LogSegment? oldest) || !oldest.IsOnDevice || oldest.End > position)
        {
            return false;
        }

        oldest.Clear();
        _spare.Push(_files.Dequeue());
        return true;
    }

    private LogSegment OpenFile()
    {
        if (!_spare.TryPop(out LogSegment? file))
        {
            file = new LogSegment(store.Context.Files.Create(FileKind.Log));
        }

        _files.Enqueue(file);
        log.Open(file);
        return file;
    }
}
