using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>
/// MySQL's binary log in row format: an image of each changed row, kept for replicas beside the engine's own log.
/// </summary>
internal sealed class Binlog(Store store) : IStorePart
{
    // Assumed, from the sizes of MySQL's events: a BEGIN and an XID for each transaction, and a table map and a header
    // for each statement.
    private const int TransactionOverhead = 110;
    private const int RowOverhead = 90;

    // MySQL's max_binlog_size. How many are kept is assumed.
    private const long FileSize = Size.GiB;
    private const int FilesKept = 2;

    private readonly AppendLog _log = new(
        store,
        Cause.Binlog,
        store.Settings.SyncBinlog ? SyncPolicy.Commit : SyncPolicy.None
    );
    private readonly long _fileSize = Math.Max(
        Scale.PagesPerFile * Size.Page,
        store.Context.Scale.Shrink(Math.Min(FileSize, (long)store.Context.Data.Bytes / 16))
    );
    private readonly Queue<LogSegment> _files = new();
    private bool _inTransaction;

    public void Record(int bytes)
    {
        if (_log.Head is null)
        {
            bool reuses = _files.Count >= FilesKept && _files.Peek().IsOnDevice;
            LogSegment file = reuses ? _files.Dequeue() : new LogSegment(store.Context.Files.Create(FileKind.Log));
            file.Clear();
            _files.Enqueue(file);
            _log.Open(file);
        }

        _log.Append(bytes + RowOverhead + (_inTransaction ? 0 : TransactionOverhead));
        _inTransaction = true;
        if (_log.Head!.Bytes >= _fileSize)
        {
            _log.Seal();
        }
    }

    public void Commit() => _inTransaction = false;
}
