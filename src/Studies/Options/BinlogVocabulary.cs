namespace IndexSim.Studies.Options;

/// <summary>The server variables for MySQL's binary log, which any of its engines can have.</summary>
internal static class BinlogVocabulary
{
    public static void Translate(EngineOptions options, bool isOnByDefault = false)
    {
        // log_bin is on, off, or the name of the log's files.
        bool? isOn = options.Read("log_bin", text => text.ToUpperInvariant() is not ("OFF" or "0" or "FALSE" or "NO"));
        options.Set("binlog", isOn, "log_bin");
        options.Set("syncBinlog", options.Number("sync_binlog") is { } commits ? commits == 1 : null, "sync_binlog");
        options.NoteGaps(MySqlGaps.Server);
        if (isOn ?? isOnByDefault)
        {
            options.NoteGaps(MySqlGaps.Binlog);
        }
    }
}
