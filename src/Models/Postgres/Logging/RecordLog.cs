using IndexSim.Core;

namespace IndexSim.Models.Postgres.Logging;

/// <summary>Puts records in the write-ahead log, with their headers and padding.</summary>
internal sealed class RecordLog(Instance instance)
{
    /// <summary>The log has pages of its own, and each starts with a header.</summary>
    public const int PageSize = 8 * Size.KiB;

    private const int LogPageHeader = 24;

    private int _inLogPage;

    /// <summary>Logs a record with these bytes after its header and its first page's address.</summary>
    public void Write(int bytes)
    {
        if (instance.Store.IsLoading)
        {
            return;
        }

        int record = instance.Heap.Align(instance.Store.Settings.LogRecordOverhead + bytes);
        (int pagesBegun, _inLogPage) = Math.DivRem(_inLogPage + record, PageSize - LogPageHeader);
        instance.Store.Log.Append(record + (pagesBegun * LogPageHeader));
        instance.Checkpointer.KeepUp();
    }
}
