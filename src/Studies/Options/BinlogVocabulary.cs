namespace IndexSim.Studies.Options;

/// <summary>The server variables for MySQL's binary log, which any of its engines can have.</summary>
internal static class BinlogVocabulary
{
    public static void Translate(EngineOptions options)
    {
        // log_bin is on, off, or the name of the log's files.
        options.Set(
            "binlog",
            options.Read("log_bin", text => text.ToUpperInvariant() is not ("OFF" or "0" or "FALSE" or "NO")),
            "log_bin"
        );
        options.Set("syncBinlog", options.Number("sync_binlog") is { } commits ? commits == 1 : null, "sync_binlog");
    }
}
