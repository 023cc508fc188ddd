using IndexSim.Core;
using IndexSim.Models.Shared.Logs;

namespace IndexSim.Models.MySql;

/// <summary>
/// MySQL's binary log in row format: an image of each changed row, kept for replicas. It belongs to the server, which
/// writes it beside the log of whichever engine holds the table.
/// </summary>
internal sealed class BinaryLog : IStorePart
{
    // Assumed from the sizes of MySQL's events: a BEGIN and an XID.
    private const int TransactionOverhead = 110;

    // Assumed likewise: a table map and a header.
    private const int RowOverhead = 90;

    // MySQL's max_binlog_size.
    private const long LargestFile = Size.GiB;

    // Assumed, so that the log of a small database does not outgrow the database.
    private const int FilesToHoldTheData = 16;

    // Assumed: a file goes once the replicas have moved on to the next.
    private const int FilesKept = 2;

    private readonly RotatingLog _log;
    private bool _inTransaction;

    private BinaryLog(Store store, bool syncs)
    {
        long fileSize = Math.Min(LargestFile, (long)store.Context.Data.Bytes / FilesToHoldTheData);
        var writer = new AppendLog(store, Cause.Binlog, syncs ? SyncPolicy.Commit : SyncPolicy.None);
        _log = new RotatingLog(store, writer, store.Miniature.BinlogFile(fileSize));
    }

    /// <summary>Makes a store one of MySQL's, with the binary log on.</summary>
    public static void AddTo(Store store, bool syncs)
    {
        var binlog = new BinaryLog(store, syncs);
        store.Add(binlog);
        store.RowChanged += binlog.Record;
    }

    public void Commit() => _inTransaction = false;

    private void Record(int bytes)
    {
        if (!_log.HasOpenFile && _log.Files >= FilesKept)
        {
            _log.TryDeleteOldest(_log.Position);
        }

        _log.Append(bytes + RowOverhead + (_inTransaction ? 0 : TransactionOverhead));
        _inTransaction = true;
    }
}
