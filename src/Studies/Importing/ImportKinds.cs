using System.Text.RegularExpressions;
using IndexSim.Studies.Monitoring.Postgres;

namespace IndexSim.Studies.Importing;

internal enum ImportKind
{
    RocksDbOptions,
    MySql,
    Postgres,
    Ycsb,
    Fio,
}

/// <summary>
/// Tells a file's kind by its content: first by its sections, then by options that only one kind has.
/// </summary>
internal static partial class ImportKinds
{
    public static ImportKind Of(SourceFile file)
    {
        if (file.Kind is { } kind)
        {
            return kind;
        }

        const string Unknown =
            "This is not a RocksDB OPTIONS file or LOG, a my.cnf with server settings, the output of SHOW VARIABLES, "
            + "a postgresql.conf, a YCSB workload, fio's output or a server's monitoring output.";
        string reason = string.IsNullOrWhiteSpace(file.Text) ? "The file is empty." : NearMiss(file) ?? Unknown;
        throw new InputException(new Origin(file.Path, 1), reason);
    }

    public static ImportKind? Find(SourceFile file)
    {
        if (FioJson.Is(file) || FioText.Is(file))
        {
            return ImportKind.Fio;
        }

        if (file.Sections.Any(RocksDbSection().IsMatch) || RocksDbLog.Is(file))
        {
            return ImportKind.RocksDbOptions;
        }

        if (PostgresSettings.IsIn(file))
        {
            return ImportKind.Postgres;
        }

        // Counters have names like those of settings.
        if (file.CountersOf is not null)
        {
            return ShowVariables.Is(file) ? ImportKind.MySql : null;
        }

        bool hasServerSection = file.Sections.Any(section => section != "" && MySqlVariables.IsForServer(section));
        bool isFromMySql = ShowVariables.Is(file) || PersistedVariables.Is(file);
        if (hasServerSection || isFromMySql || HasOption(file, MySqlOption()))
        {
            return ImportKind.MySql;
        }

        if (HasOption(file, YcsbOption()))
        {
            return ImportKind.Ycsb;
        }

        bool hasPostgresHeader = file.Text.Contains("# PostgreSQL configuration file", StringComparison.Ordinal);
        if (hasPostgresHeader || PostgresImport.IsAutoFile(file) || HasOption(file, PostgresOption()))
        {
            return ImportKind.Postgres;
        }

        return HasOption(file, RocksDbOption()) ? ImportKind.RocksDbOptions : null;
    }

    /// <summary>What to say of a file that is easily taken for one of the kinds.</summary>
    public static string? NearMiss(SourceFile file)
    {
        if (HasOption(file, LinkBenchOption()))
        {
            return "This is a LinkBench properties file, which cannot be imported. Of workload files, only YCSB's can.";
        }

        return HasOption(file, FioOption())
            ? "This is a fio job file, or output of fio with no results. Import what a finished run of fio prints."
            : null;
    }

    private static bool HasOption(SourceFile file, Regex pattern) =>
        file.Lines().Any(line => pattern.IsMatch(line.Name));

    [GeneratedRegex(@"^(DBOptions|CFOptions|TableOptions)\b", RegexOptions.IgnoreCase)]
    private static partial Regex RocksDbSection();

    [GeneratedRegex(
        "^(write_buffer_size|max_write_buffer_number|compaction_style|max_background_jobs"
            + "|(max_bytes_for_level|target_file_size|level0)_.*)$"
    )]
    private static partial Regex RocksDbOption();

    // Only the counters of SHOW STATUS have a capital followed by small letters.
    [GeneratedRegex(
        "^(?!(?-i:[A-Z][a-z]+_))(!include|(loose[-_])?(skip[-_])?(innodb|rocksdb|tokudb)[-_](?!version$))",
        RegexOptions.IgnoreCase
    )]
    private static partial Regex MySqlOption();

    [GeneratedRegex(
        "^(recordcount|operationcount|requestdistribution|field(count|length)"
            + "|(read|update|insert|scan|readmodifywrite)proportion)$",
        RegexOptions.IgnoreCase
    )]
    private static partial Regex YcsbOption();

    [GeneratedRegex(
        "^(shared_buffers|listen_addresses|(max|min)_wal_size|wal_(level|buffers|writer_delay|compression)|include_dir"
            + "|synchronous_commit|full_page_writes|effective_cache_size"
            + "|(maintenance_)?work_mem|checkpoint_(timeout|completion_target)|autovacuum.*|data_directory)$",
        RegexOptions.IgnoreCase
    )]
    private static partial Regex PostgresOption();

    [GeneratedRegex("^(maxid1|getlinklist|addlink)$")]
    private static partial Regex LinkBenchOption();

    [GeneratedRegex("^(ioengine|iodepth|rw|fio-[0-9].*)$")]
    private static partial Regex FioOption();
}
