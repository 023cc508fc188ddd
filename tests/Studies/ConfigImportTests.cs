namespace IndexSim.Tests;

public class ConfigImportTests
{
    private const string MySql8 = "[mysqld]\ninnodb_redo_log_capacity=2G\n";
    private const string MyRocks = "[mysqld]\nrocksdb_block_cache_size=1G\n";
    private const string Family = "[CFOptions \"default\"]\n";

    [Theory]
    [InlineData(
        MySql8,
        "mysql-8",
        "Binlog=True SyncBinlog=True DirectIo=False ChangeBufferShare=0.25 MaxDirtyShare=0.1"
    )]
    [InlineData(MySql8 + "skip-log-bin\ninnodb_change_buffering=0", "mysql-8", "Binlog=False ChangeBufferShare=0")]
    [InlineData(MySql8 + "innodb_max_dirty_pages_pct=75", "mysql-8", "MaxDirtyShare=0.1")]
    [InlineData(MySql8 + "innodb_max_dirty_pages_pct_lwm=0", "mysql-8", "MaxDirtyShare=0.9")]
    [InlineData(MySql8 + "innodb_flush_method=O_DSYNC", "mysql-8", "DirectIo=False")]
    [InlineData(MySql8 + "innodb_flush_method=4", "mysql-8", "DirectIo=True")]
    [InlineData("[mysqld]\ngtid_mode=ON\ninnodb_log_file_size=1M", "mysql-8", "LogSize=2097152 Binlog=True")]
    [InlineData("[mysqld]\ngtid_mode=ON\nquery_cache_size=0", "mysql-8", "Binlog=False MaxDirtyShare=0.75")]
    [InlineData("[mysqld-8.4]\nport=1\n[mysqld-5.7]\nskip-log-bin", "mysql-8", "DirectIo=True Binlog=True")]
    [InlineData("[mysqld]\ninnodb_dedicated_server", "mysql-8", "LogSize=4294967296 CacheShare=0.75 CacheSize=")]
    [InlineData("[mysqld]\nport=1", "innodb", "Binlog=False CacheSize=134217728 SecondaryLoadFill=")]
    [InlineData("[mysqld]\nlog_bin=OFF", "innodb", "Binlog=True")]
    [InlineData("[mysqld]\ninnodb_flush_method=fdatasync", "innodb", "DirectIo=False")]
    [InlineData("[mariadbd]\ninnodb_data_file_buffering=1", "innodb", "DirectIo=False")]
    [InlineData(
        "[client]\nport=1\n[mysqld] ; not [client]\ninnodb_buffer_pool_size=1G",
        "innodb",
        "CacheSize=1073741824"
    )]
    [InlineData("[mysqld]\ndefault_storage_engine=TokuDB\ntokudb_row_format=2", "tokudb", "Compression=Snappy")]
    [InlineData(MyRocks + "log_bin=b\nsync_binlog=1", "myrocks", "Binlog=True SyncBinlog=True PinL0Metadata=True")]
    [InlineData(MyRocks + "rocksdb_default_cf_options=write_buffer_size=64MB", "myrocks", "MemtableSize=67108864")]
    [InlineData("[mysqld]\ndefault_storage_engine=rocksdb", "myrocks", "CacheSize=536870912 Sync=Commit")]
    [InlineData(
        "# Percona Server\n" + MyRocks,
        "myrocks-percona",
        "BlockSize=16384 BloomBitsPerKey=10 BloomOnLastLevel=False Compression=Lz4 Binlog=True"
    )]
    [InlineData(MyRocks + "mysqlx=0\nrocksdb_default_cf_options=num_levels=5", "myrocks-percona", "BloomBitsPerKey=0")]
    [InlineData("wal_level=replica\nfull_page_writes = f", "postgres", "FullPageWrites=False CacheSize=134217728")]
    [InlineData("[DBOptions]\nmax_background_jobs=16", "rocksdb", "CompactionThreads=12")]
    [InlineData("[DBOptions]\nmax_background_jobs=16\nmax_background_flushes=4", "rocksdb", "CompactionThreads=1")]
    [InlineData("[Version]\nrocksdb_version=6.29.5\n[DBOptions]", "rocksdb", "AlignFiles=False DynamicLevels=False")]
    [InlineData("[Version]\nrocksdb_version=9.1.0\n[DBOptions]", "rocksdb", "AlignFiles=True DynamicLevels=True")]
    [InlineData(Family + "hard_pending_compaction_bytes_limit=18446744073709551615", "rocksdb", "DebtStop=0")]
    [InlineData(
        Family + "level0_file_num_compaction_trigger=1073741824\nmax_compaction_bytes=1152921504606846976",
        "rocksdb",
        "L0Trigger=1000000 L0Stop=1073741824 MaxCompactionSize=1125899906842624"
    )]
    [InlineData(Family + "filter_policy=bloomfilter:10\nwhole_key_filtering=false", "rocksdb", "BloomBitsPerKey=0")]
    [InlineData(
        Family + "num_levels=2\ncompression_per_level=kNoCompression:kLZ4Compression:kZSTD",
        "rocksdb",
        "Compression=Lz4 LastLevelCompression="
    )]
    public void A_file_gives_what_its_server_would_use(string text, string type, string settings)
    {
        ImportRun import = ImportRun.Of(text);
        Assert.Equal(type, Assert.Single(import.Study.Cases).Engine);
        import.HasSettings(settings);
    }

    [Theory]
    [InlineData(
        "Variable_name\tValue\ninnodb_buffer_pool_size\t1073741824\nlog_bin\tOFF\nversion\t8.0.33\ninit_file\t"
    )]
    [InlineData("Variable_name;Value\ninnodb_buffer_pool_size ; 1073741824\nlog_bin;OFF\nversion;8.0.33")]
    [InlineData("innodb_buffer_pool_size\t1073741824\nlog_bin\tOFF\nversion\t8.0.33")]
    [InlineData(
        "+--+--+\n| Variable_name | Value |\n+--+--+\n| innodb_buffer_pool_size | 1073741824 |\n"
            + "| innodb_flush_method |  |\n| log_bin | OFF |\n| version | 8.0.33 |\n+--+--+\n4 rows in set (0.01 sec)"
    )]
    [InlineData(
        "*** 1. row ***\nVariable_name: innodb_buffer_pool_size\n  Value: 1073741824\n"
            + "*** 2. row ***\nVariable_name: log_bin\n  Value: OFF\nVariable_name: version\n  Value: 8.0.33"
    )]
    public void Show_variables_is_read_in_each_layout(string text)
    {
        ImportRun import = ImportRun.Of(text);
        import.HasSettings("CacheSize=1073741824 Binlog=False DirectIo=False");
        Assert.Contains("MySQL 8.0's defaults, because its version is 8.0.33", import.Notes, StringComparison.Ordinal);
    }

    [Fact]
    public void A_log_gives_the_default_family_and_the_cache()
    {
        const string Log = """
            2024/01/01-00:00:00.1 7 RocksDB version: 8.5.3
            2024/01/01-00:00:00.1 7    Options.max_background_jobs: 8
            2024/01/01-00:00:00.1 7 [db/column_family.cc:615] ------ Options for column family [default]:
            2024/01/01-00:00:00.1 7    table_factory options:   flush_block_policy_factory: BySize (0x56)
              block_cache: 0x5603
              block_cache_options:
                capacity : 1073741824
              block_size: 8192
            2024/01/01-00:00:00.1 7    Options.write_buffer_size: 134217728
            2024/01/01-00:00:00.1 7    Options.compression[0]: NoCompression
            2024/01/01-00:00:00.1 7    Options.compression[1]: LZ4
            2024/01/01-00:00:00.1 7    Options.bottommost_compression: Disabled
            2024/01/01-00:00:00.1 7 [db/column_family.cc:615] ------ Options for column family [other]:
            2024/01/01-00:00:00.1 7    Options.write_buffer_size: 1048576
            """;
        ImportRun
            .Of(Log)
            .HasSettings(
                "CompactionThreads=6 CacheSize=1073741824 BlockSize=8192 MemtableSize=134217728 "
                    + "UncompressedLevels=1 Compression=Lz4"
            );
    }

    [Theory]
    [InlineData(Family + "no_block_cache=true", "no_block_cache")]
    [InlineData(Family + "partition_filters=true", "partition_filters")]
    [InlineData(MyRocks + "rocksdb_sst_mgr_rate_bytes_per_sec=52428800", "sst_mgr_rate_bytes_per_sec")]
    [InlineData(MyRocks + "rocksdb_bulk_load=1", "rocksdb_bulk_load")]
    [InlineData(MySql8 + "binlog_row_image=MINIMAL", "binlog_row_image")]
    [InlineData(MySql8 + "sync_binlog=100", "sync_binlog")]
    [InlineData("max_wal_size = 2GB\narchive_mode = on", "archive_mode")]
    public void An_option_that_changes_cost_is_named_apart_by_the_import_and_by_each_run(string text, string option)
    {
        ImportRun import = ImportRun.Of(text);
        string note = $@"{option}=\S+ is not modelled: .+ That spoils \w+";
        Assert.Matches(note, import.Notes);
        Assert.Matches(note, string.Join('\n', import.Study.Cases[0].Warnings));
        Assert.DoesNotContain(option, string.Concat(import.Report.Ignored), StringComparison.Ordinal);
        Assert.DoesNotContain(option, string.Concat(import.Report.Used), StringComparison.Ordinal);
    }

    [Fact]
    public void The_same_option_is_harmless_while_it_is_off()
    {
        ImportRun import = ImportRun.Of(Family + "no_block_cache=false\nttl=2592000");
        Assert.EndsWith("no_block_cache, ttl", Assert.Single(import.Report.Ignored), StringComparison.Ordinal);
        Assert.DoesNotContain("not modelled", import.Notes, StringComparison.Ordinal);
    }

    [Fact]
    public void A_dedicated_server_leaves_its_log_to_supply() =>
        Assert.Contains(ImportRun.Of("[mysqld]\ninnodb_dedicated_server=ON").Report.Needed, line =>
            line.StartsWith("engines.logSize", StringComparison.Ordinal)
        );

    [Fact]
    public void Every_engine_of_a_server_pays_for_its_binary_log() =>
        Assert.Equal(
            [true, true],
            ImportRun
                .Of(MyRocks + "innodb_io_capacity=500\nlog-bin")
                .Study.Cases.Select(one => ((Models.StoreSettings)one.Spec.Engine).Binlog)
        );

    [Theory]
    [InlineData("insertorder=ordered", "random")]
    [InlineData("insertorder=ordered\nzeropadding=4", "sequential")]
    [InlineData("insertorder=ordered\ninsertstart=1000", "sequential")]
    public void Ordered_YCSB_keys_are_in_key_order_only_if_equally_long(string text, string order) =>
        Assert.Equal(order, (string?)ImportRun.Of("recordcount=5000\n" + text).Scenario["data"]!["loadOrder"]);

    [Theory]
    [InlineData("operationcount=2000000000", "{'duration':'60s'}")]
    [InlineData("operationcount=10000", "{'operations':10000}")]
    [InlineData("operationcount=10000\ntarget=100", "{'duration':'60s'}")]
    public void A_YCSB_run_ends_at_its_count_or_its_time(string text, string run)
    {
        ImportRun import = ImportRun.Of("recordcount=5000\nmaxexecutiontime=60\n" + text);
        Assert.Equal(run, import.Json("run"));
        Assert.Equal(
            text.Contains("target", StringComparison.Ordinal),
            import.Notes.Contains("pacing is not modelled", StringComparison.Ordinal)
        );
    }
}
