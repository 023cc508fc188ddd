using IndexSim.Models;
using IndexSim.Models.Postgres;

namespace IndexSim.Tests;

/// <summary>
/// A row of 8 B and 100 B is a tuple of 136 B, so 58 fill a page and the 29,000 rows take 500 pages. A log record has
/// 44 B before its contents, and is rounded up to 8 B.
/// </summary>
public class PostgresTests
{
    private const string NoImages = "'full_page_writes': 'off'";
    private const string NoVacuum = "'autovacuum': 'off'";
    private const string Plain = $"{NoImages}, {NoVacuum}";
    private const string Indexed = "data.secondaryIndexes=[{\"keySize\":8}]";
    private const int Commit = 40;
    private const int IndexInsert = 64;

    // Each 8 KiB of the log has a header of 24 B.
    private const double LogPages = 8192.0 / 8168;

    [Fact]
    public void An_insert_logs_its_tuple_an_index_entry_and_a_share_of_the_splits()
    {
        // A leaf splits after 366 inserts, and logs the 41 entries of 16 B that move, and two records.
        const double Splits = (672 + 160) / 366.0;
        Sim.Near((168 + IndexInsert + Commit + Splits) * LogPages, Log(Run("insert", Plain)), 0.003);
    }

    [Fact]
    public void A_delete_changes_only_the_heap_page_and_a_second_one_logs_nothing()
    {
        CaseResult once = Run("delete", Plain, Indexed, "workload.distribution=sequential", "engines.purge=false");
        CaseResult twice = Run("delete", Plain, "workload.distribution=sequential", "run.warmup=29000");

        Sim.Near((56 + Commit) * LogPages, Log(once), 0.003);
        Assert.InRange(Log(twice), 0, 1);
    }

    [Fact]
    public void An_update_that_fits_in_its_page_touches_no_index()
    {
        CaseResult result = Run("update", $"{Plain}, 'fillfactor': 90", "run.warmup=5000");

        // The page has under a tenth free, so the next visit prunes it.
        Sim.Near((176 + 64 + Commit) * LogPages, Log(result), 0.01);
        Assert.Equal(558, result.Metric("structure.heapPages"));
        Assert.Equal(80, result.Metric("structure.leafPages"));
    }

    [Fact]
    public void A_full_page_moves_a_few_rows_out_and_their_room_serves_all_later_updates()
    {
        // One row makes room for a new version, and two more for the line pointers that lead on to such versions.
        Sim.Near(29000 / 55.0, Run("update", Plain, "run.operations=60000").Metric("structure.heapPages"), 0.003);
    }

    [Fact]
    public void An_update_of_one_indexed_column_logs_that_column_and_adds_an_entry_to_every_index()
    {
        const string Indexes = "{ 'name': 'a' }, { 'name': 'b' }, { 'name': 'c' }";
        string options = $"{Plain}, 'fillfactor': 50";
        CaseResult result = RunTable(
            Indexes,
            "'do': 'update', 'index': 'a'",
            options,
            200,
            "engines.secondaryLoadFill=0.7"
        );

        // No leaf splits, but some heap pages are visited twice, and pruned.
        Sim.Near((80 + (4 * IndexInsert) + Commit) * LogPages, Log(result), 0.03);
    }

    [Fact]
    public void Old_versions_of_a_key_are_deleted_before_its_leaf_splits_unless_a_snapshot_needs_them()
    {
        double Leaves(bool purges) =>
            Run("update", Plain, Indexed, "run.operations=58000", $"engines.purge={purges}")
                .Metric("structure.leafPages");

        Assert.Equal(80, Leaves(purges: true));
        Assert.InRange(Leaves(purges: false), 150, 320);
    }

    [Fact]
    public void Equal_keys_share_an_entry_that_lists_their_rows()
    {
        double IndexBytesPerRow(string deduplicates)
        {
            string options = $"'deduplicate_items': '{deduplicates}'";
            double without = RunTable("", "'do': 'get'", options, 1).Metric("databaseSize");
            return (RunTable("{ 'values': 4 }", "'do': 'get'", options, 1).Metric("databaseSize") - without) / 29000;
        }

        // An address takes 6 B and an entry 20 B, in leaves that are left 96% full.
        Assert.InRange(IndexBytesPerRow("on"), 6, 8);
        Assert.InRange(IndexBytesPerRow("off"), 20, 23);
    }

    [Theory]
    [InlineData(100, 500, 58)]
    [InlineData(50, 1000, 29)]
    public void A_page_image_leaves_out_the_free_space(int fillfactor, int pages, int tuples)
    {
        double Logged(string options) => Log(Run("delete", $"{options}, 'fillfactor': {fillfactor}")) * 10_000;
        Sim.Near(pages * (5 + 24 + (tuples * 140)) * LogPages, Logged(NoVacuum) - Logged(Plain), 0.005);
    }

    // Half of a value is fresh, and each codec leaves its own part of the tuple's header and of the repeat.
    [Theory]
    [InlineData("pglz", 0.5, 79)]
    [InlineData("lz4", 0.5, 78)]
    [InlineData("zstd", 0.5, 66)]
    [InlineData("lz4", 1, 123)]
    [InlineData("pglz", 1, 140)]
    public void A_codec_shrinks_page_images_but_pglz_only_if_it_saves_a_quarter(string codec, double share, int left)
    {
        double Logged(string options) => Log(Run("delete", options, $"data.compressesTo={share}")) * 10_000;
        Sim.Near(29000 * left, Logged($"{NoVacuum}, 'wal_compression': '{codec}'") - Logged(Plain), 0.02);
    }

    // 32 MiB over 1.9 is 16.8 MiB, and 60 MiB over 1.9 is 31.6 MiB.
    [Theory]
    [InlineData("32MB", "1MB", 16)]
    [InlineData("60MB", "1MB", 31)]
    [InlineData("60MB", "16MB", 16)]
    public void Checkpoints_are_a_whole_number_of_log_segments_apart(string log, string segment, int mebibytes)
    {
        CaseResult result = Run("update", $"'max_wal_size': '{log}', 'wal_segment_size': '{segment}'");
        Sim.Near(mebibytes * Size.MiB, Log(result) * 10_000 / result.Metric("writeCycles"), 0.01);
    }

    [Fact]
    public void A_synced_commit_writes_whole_pages_of_the_log()
    {
        double records = Log(Run("insert", Plain));
        Sim.Near(8192 + records, Log(Run("insert", Plain, "engines.sync=commit")), 0.005);
    }

    [Fact]
    public void Vacuum_gives_the_room_of_deleted_rows_to_inserts()
    {
        double Pages(string options) =>
            RunTable("", "'do': 'replace'", options, 58_000).Metric("structure.heapPages") / 500;

        Sim.Near(3, Pages(NoVacuum), 0.01);
        Assert.InRange(Pages("'autovacuum': 'on'"), 1.15, 1.3);
    }

    [Fact]
    public void A_vacuum_after_inserts_writes_their_pages_again()
    {
        CaseResult Inserts(string options) =>
            Run(
                "insert",
                $"'autovacuum_vacuum_insert_scale_factor': 0, 'max_wal_size': '1GB', {options}",
                "host.cache=128KiB",
                "run.operations=30000"
            );

        double once = Inserts("'autovacuum_vacuum_insert_threshold': -1").Metric("pageWritesPerOp");
        double twice = Inserts("'autovacuum_vacuum_insert_threshold': 9990").Metric("pageWritesPerOp");

        Sim.Near((1 / 58.0) + (1 / 366.0), once, 0.1);
        Sim.Near(1 / 58.0, twice - once, 0.15);
    }

    [Fact]
    public void With_checksums_a_hint_logs_a_page_that_a_checkpoint_has_written()
    {
        const string Phases = """
            'phases': [
              { 'workload': { 'mix': { 'insert': 1 } }, 'operations': 58000 },
              { 'workload': { 'mix': { 'scan': 1 }, 'scanLength': 1000 }, 'operations': 2000 }
            ]
            """;
        double LoggedByReads(string checksums) =>
            Sim.RunAll($"{Scenario($"{NoVacuum}, 'max_wal_size': '2MB', 'data_checksums': '{checksums}'")}, {Phases}")[
                ^1
            ]["writtenPerOp.wal"] * 2000
            ?? 0;

        // There are 1,000 new pages. One in which a scan ends is logged again for the rest of its rows.
        Assert.Equal(0, LoggedByReads("off"));
        Assert.InRange(LoggedByReads("on") / 8200, 1000, 1150);
    }

    // A chunk has 1,996 B, and four fill a page.
    [Theory]
    [InlineData(3992, 1, 2000 / 2)]
    [InlineData(3992, 0.25, 2000 / 6)]
    public void A_large_value_is_compressed_or_else_cut_into_chunks(int size, double share, int pages)
    {
        CaseResult result = Run("get", Plain, "data.rows=2000", $"data.valueSize={size}", $"data.compressesTo={share}");
        Assert.InRange(result.Metric("databaseSize") / 8192, pages, pages + 40);
    }

    [Fact]
    public void Pgbench_has_61_accounts_in_a_page_and_logs_only_the_balances_that_change()
    {
        CaseResult result = Sim.Run(
            $$"""
            'data': { 'rows': 100000 }, 'workload': 'pgbench', 'host': { 'cache': '64MiB' },
            'engines': [{ 'type': 'postgres', 'options': { 'fsync': 'off', 'fillfactor': 100, {{Plain}} } }],
            'run': { 'mode': 'count', 'scale': 1, 'warmup': 20000, 'operations': 10000 }
            """
        );

        // The first update of each of the 1,640 pages moves a row out. Then come three updates, a prune and an insert.
        Assert.Equal(1640 + 27, result.Metric("structure.heapPages"));
        Sim.Near(((3 * 80) + 64 + 80 + Commit) * LogPages, Log(result), 0.02);
    }

    [Theory]
    [InlineData("'tables': [{ 'primaryKey': false }]", "statements can only insert into it")]
    [InlineData("'tables': [{ 'primaryKey': false, 'indexes': [{}] }]", "needs a primary key")]
    public void A_table_without_a_primary_key_only_takes_inserts(string tables, string problem) =>
        Assert.Contains(
            problem,
            Assert
                .Throws<InputException>(() => Sim.Parse($"'workload': {{ 'type': 'transactions', {tables} }}"))
                .Message
        );

    [Fact]
    public void The_options_of_the_log_and_of_vacuum_reach_the_model()
    {
        const string Options = """
            'wal_compression': 'on', 'wal_level': 'logical', 'wal_log_hints': 'on', 'data_checksums': 'off',
            'maintenance_work_mem': '4GB', 'autovacuum_work_mem': -1, 'default_toast_compression': 'lz4',
            'autovacuum_vacuum_insert_threshold': -1, 'autovacuum': 'on', 'autovacuum_enabled': 'false'
            """;
        var engine = (NonClusteredBTreeSettings)Sim.Parse(Scenario(Options)).Cases[0].Spec.Engine;
        var expected = new RowVersionSettings
        {
            ImageCompression = PostgresCodec.Pglz,
            ToastCompression = PostgresCodec.Lz4,
            LogicalLog = true,
            LogHints = true,
            VacuumMemory = Size.GiB,
            VacuumAfterInserts = false,
        };

        Assert.Equal(expected, engine.Versions);
        Assert.False(engine.Heap.Vacuum);
    }

    private static double Log(CaseResult result) => result["writtenPerOp.wal"] ?? 0;

    private static CaseResult Run(string call, string options, params string[] overrides) =>
        Sim.Run($"{Scenario(options)}, 'workload': {{ 'mix': {{ '{call}': 1 }} }}", overrides);

    private static CaseResult RunTable(
        string indexes,
        string statement,
        string options,
        int operations,
        params string[] overrides
    ) =>
        Sim.Run(
            $$"""
            {{Scenario(options)}},
            'workload': {
              'type': 'transactions', 'tables': [{ 'indexes': [{{indexes}}] }],
              'transactions': [{ 'statements': [{ {{statement}} }] }]
            }
            """,
            [$"run.operations={operations}", .. overrides]
        );

    private static string Scenario(string options) =>
        $$"""
            'data': { 'rows': 29000, 'keySize': 8, 'valueSize': 100 }, 'host': { 'cache': '64MiB' },
            'engines': [{ 'type': 'postgres', 'options': { 'fsync': 'off', {{options}} } }],
            'run': { 'mode': 'count', 'scale': 1, 'warmup': 0, 'operations': 10000 }
            """;
}
