using IndexSim.Core;
using IndexSim.Models.Miniatures;

namespace IndexSim.Models.Sqlite.Journals;

/// <summary>
/// The file of a journal or a log, which is filled from its start again and again. What is written waits in the
/// operating system's memory until it is flushed, and then reaches the device in whole pages.
/// </summary>
internal sealed class JournalFile(StoreContext context, bool isSynced)
{
    // The operating system is assumed to hold no more than this for a log that is never checkpointed.
    private const long MostPending = 64 * Size.MiB;

    // What is synced reaches the device. What is not may be overwritten or deleted in the operating system's cache.
    private readonly IFile _file = context.Files.Create(isSynced ? FileKind.Log : FileKind.Data);
    private readonly Steps _steps = context.Steps;
    private readonly SqliteMiniature _miniature = new(context);
    private long _flushed;
    private bool _hasNewHeader;

    public long Length { get; private set; }

    public void Append(int bytes)
    {
        Overwrite(bytes);
        Length += bytes;
        if (Length - _flushed >= MostPending)
        {
            Flush();
        }
    }

    /// <summary>Writes over bytes that have not been flushed.</summary>
    public void Overwrite(int bytes)
    {
        _steps.Tally[Cause.Wal] += bytes;
        _steps.Compute(_steps.Cpu.IoCall.Nanoseconds);
    }

    public void OverwriteHeader(int bytes)
    {
        Overwrite(bytes);
        _hasNewHeader = true;
    }

    /// <summary>Flushes, and then syncs if the file is ever synced.</summary>
    public void Sync()
    {
        Flush();
        if (isSynced)
        {
            _file.Sync();
        }
    }

    /// <summary>Starts again at the start, over what is there.</summary>
    public void Rewind()
    {
        Length = 0;
        _flushed = 0;
    }

    public void Truncate()
    {
        Rewind();
        _file.Truncate();
    }

    private void Flush()
    {
        long from = _flushed / Size.Page * Size.Page;
        long end = Length > _flushed ? Size.RoundUp(Length, Size.Page) : from;
        long room = _miniature.JournalRoom(end);
        _steps.BeginGroup();
        if (_hasNewHeader && (from > 0 || from == end))
        {
            _file.Write(0, Size.Page, cause: null);
        }

        while (from < end)
        {
            long offset = from % room;
            int length = (int)Math.Min(Size.StreamRequest, Math.Min(end - from, room - offset));
            _file.Write(offset, length, cause: null);
            from += length;
        }

        _steps.EndGroup();
        _flushed = Length;
        _hasNewHeader = false;
    }
}
