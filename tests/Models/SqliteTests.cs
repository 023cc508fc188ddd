using IndexSim.Models;
using IndexSim.Models.Sqlite;

namespace IndexSim.Tests;

public class SqliteTests
{
    private const int Page = 4096;
    private const int Frame = Page + 24;
    private const int Row = 108;

    // With a rowid of 3 B a cell takes 110 B, so 37 fill a leaf: 1,000 leaves under 3 inner pages and a root.
    private const string Rows = """
        'data': { 'rows': 37000, 'keySize': 8, 'valueSize': 100 },
        'workload': { 'mix': { 'update': 1 }, 'clients': 1 },
        'host': { 'cache': '16MiB' },
        'devices': 'nvme-ssd',
        'run': { 'mode': 'count', 'scale': 1, 'warmup': 5000, 'operations': 10000 }
        """;

    private const string Log = "'journal_mode': 'WAL', 'synchronous': 'NORMAL'";
    private const string WithoutRowid = Log + ", 'without_rowid': true";

    public static string[] TinyEngines { get; } =
    [
        "'type': 'btree-journal', 'pageSize': 512, 'checkpointPages': 50",
        "'type': 'btree-journal', 'pageSize': 512, 'withoutRowid': true, 'sync': 'commit', 'cachePolicy': 'clock'",
        "'type': 'sqlite', 'pageSize': 1024, 'withoutRowid': true",
    ];

    [Fact]
    public void Ascending_rowids_fill_their_leaves()
    {
        CaseResult result = Run(Log);

        Assert.Equal((3, 1000), (result.Metric("structure.height"), result.Metric("structure.leafPages")));
        Assert.Equal(1005 * Page, result.Metric("databaseSize"));
    }

    [Theory]
    [InlineData(Log, "random")]
    [InlineData(WithoutRowid, "random")]
    [InlineData(WithoutRowid, "sequential")]
    public void Sharing_with_siblings_fills_leaves_to_about_nine_tenths(string options, string order) =>
        Assert.InRange(Run(options, $"data.loadOrder={order}").Metric("structure.leafFill"), 0.85, 0.93);

    [Fact]
    public void Vacuum_packs_the_leaves() =>
        Assert.Equal(
            1000,
            Run(Log, "data.loadOrder=random", "data.compactAfterLoad=true").Metric("structure.leafPages")
        );

    [Fact]
    public void Rows_in_inner_pages_make_a_tree_taller()
    {
        // A page holds 9 such rows, where an inner page of rowids has 454 children.
        string[] rows = ["data.rows=9000", "data.valueSize=400"];

        Assert.Equal(3, Run(Log, rows).Metric("structure.height"));
        Assert.Equal(5, Run(WithoutRowid, rows).Metric("structure.height"));
    }

    // The record of a value of n bytes has n + 4 with a rowid, and n + 12 without. The limits are 4,061 B and 1,002 B.
    [Theory]
    [InlineData(Log, 4057, 1)]
    [InlineData(Log, 4058, 2)]
    [InlineData(WithoutRowid, 990, 1)]
    [InlineData(WithoutRowid, 991, 2)]
    [InlineData(WithoutRowid, 9000, 3)]
    public void An_update_logs_its_leaf_and_its_overflow_pages(string options, int valueSize, int pages)
    {
        CaseResult result = Run(options, "data.rows=2000", $"data.valueSize={valueSize}");

        Sim.Near(pages * Frame, result.Metric("walAmp") * (8 + valueSize), 0.001);
    }

    [Fact]
    public void A_search_reads_the_overflow_pages_of_the_rows_that_it_compares()
    {
        string[] gets = ["data.rows=8000", "data.valueSize=1500", "workload.mix={\"get\":1}", "host.cache=64KiB"];

        // With rowids, 4,000 leaves lie under 9 inner pages. Without, a search compares about log2(8000) = 13 rows.
        Assert.InRange(Run(Log, gets).Metric("readsPerOp"), 1, 2);
        Assert.InRange(Run(WithoutRowid, gets).Metric("readsPerOp"), 13, 20);
    }

    [Theory]
    [InlineData(1000, 0.632)]
    [InlineData(100, 0.952)]
    [InlineData(0, 0)]
    public void A_checkpoint_writes_each_page_in_the_log_once(int frames, double writes)
    {
        // So many draws from 1,000 leaves reach 1000 x (1 - 0.999^frames) of them.
        CaseResult result = Run($"{Log}, 'wal_autocheckpoint': {frames}");

        Assert.Equal(writes, result.Metric("pageWritesPerOp"), 0.01);
        Sim.Near(Frame, result.Metric("walAmp") * Row, 0.001);
    }

    [Theory]
    [InlineData(1, 10)]
    [InlineData(5000, 2)]
    public void A_write_cycle_lasts_until_a_commit_takes_a_checkpoint(int rowsPerTransaction, double cycles)
    {
        string[] run = [$"workload.rowsPerTransaction={rowsPerTransaction}", "data.rows=74000"];

        Sim.Near(cycles, Run(Log, run).Metric("writeCycles"), 0.01);
    }

    [Fact]
    public void A_transaction_logs_each_page_once() =>
        Sim.Near(0.632 * Frame, Run(Log, "workload.rowsPerTransaction=1000").Metric("walAmp") * Row, 0.02);

    // The journal has a header of 512 B, and 8 B with each page. Syncing it rewrites 12 B, and keeping it 28 B.
    [Theory]
    [InlineData("'journal_mode': 'DELETE'", 2, 512 + (2 * 4104) + 12)]
    [InlineData("'journal_mode': 'TRUNCATE', 'synchronous': 0", 2, 512 + (2 * 4104))]
    [InlineData("'journal_mode': 'PERSIST'", 2, 512 + (2 * 4104) + 12 + 28)]
    [InlineData("'locking_mode': 'EXCLUSIVE'", 1, 512 + 4104 + 12 + 28)]
    [InlineData("'journal_mode': 'MEMORY'", 2, 0)]
    public void Without_a_log_a_commit_writes_the_leaf_and_the_header(string options, int pages, int journalBytes)
    {
        CaseResult result = Run(options);

        Assert.Equal(pages, result.Metric("pageWritesPerOp"));
        Assert.Equal(journalBytes, (result["walAmp"] ?? 0) * Row, 0.01);
    }

    // A sync writes whole pages of the operating system's. A frame lies in two, and a journal of two records in three,
    // whose first is written again with the count.
    [Theory]
    [InlineData(Log, 1.006 + 0.632)]
    [InlineData("'journal_mode': 'WAL', 'synchronous': 'FULL'", 2 + 0.632)]
    [InlineData("'synchronous': 'NORMAL'", 3 + 2)]
    [InlineData("'synchronous': 'FULL'", 3 + 1 + 2)]
    public void The_device_gets_the_journal_and_the_pages(string options, double pages) =>
        Sim.Near(pages * Page, Run(options).Metric("bytesWrittenPerOp"), 0.01);

    [Fact]
    public void A_transaction_that_overfills_the_cache_writes_pages_early()
    {
        // Of 200 pages, 180 may be dirty, so 18% of updates find their leaf so.
        string[] large = ["workload.rowsPerTransaction=5000"];

        Sim.Near(0.2, Run("'journal_mode': 'OFF'", large).Metric("pageWritesPerOp"), 0.02);
        Sim.Near(0.82, Run("'journal_mode': 'OFF'", [.. large, "host.cache=800KiB"]).Metric("pageWritesPerOp"), 0.02);
    }

    [Fact]
    public void Secure_delete_writes_the_pages_that_it_frees()
    {
        // Each row has 4 overflow pages, and each delete finds its row.
        string[] deletes =
        [
            "data.rows=2000",
            "data.valueSize=17000",
            "workload.mix={\"delete\":1}",
            "workload.distribution=sequential",
            "run.warmup=0",
            "run.operations=1000",
        ];
        double PageWrites(string mode) =>
            Run($"'journal_mode': 'OFF', 'secure_delete': '{mode}'", deletes).Metric("pageWritesPerOp");

        Assert.InRange(PageWrites("ON") - PageWrites("OFF"), 4, 4.3);
    }

    [Fact]
    public void A_key_that_cannot_be_a_rowid_gets_an_index()
    {
        CaseResult result = Run(Log, "data.keySize=16", "workload.mix={\"get\":1}", "host.cache=48KiB");

        // A leaf of the index and a leaf of rows, and now and then one of their few parents.
        Assert.InRange(result.Metric("readsPerOp"), 2, 3);
    }

    [Theory]
    [InlineData("update", 1, 1.3)]
    [InlineData("get", 3.8, 4.1)]
    public void Writers_take_turns_and_readers_do_not(string kind, double leastGain, double mostGain)
    {
        string[] timed = ["run.mode=timed", "host.cores=8", $"workload.mix={{\"{kind}\":1}}"];
        double Throughput(int clients) => Run(Log, [.. timed, $"workload.clients={clients}"]).Metric("throughput");

        Assert.InRange(Throughput(4) / Throughput(1), leastGain, mostGain);
    }

    [Theory]
    [InlineData("uniform", 1)]
    [InlineData("zipfian", 200)]
    public void A_miniature_tells_the_real_pages_of_a_transaction_apart(string distribution, int rowsPerTransaction)
    {
        string[] large =
        [
            "data.rows=400k",
            "host.cache=8MiB",
            "run.warmup=40k",
            "run.operations=160k",
            $"workload.distribution={distribution}",
            $"workload.rowsPerTransaction={rowsPerTransaction}",
        ];
        CaseResult full = Run(Log, large);
        CaseResult miniature = Run(Log, [.. large, "run.scale=8"]);

        Assert.All(["writeAmp", "walAmp", "readsPerOp", "spaceAmp"], metric =>
            Sim.Near(full.Metric(metric), miniature.Metric(metric), 0.08)
        );
    }

    [Fact]
    public void Pragmas_become_settings()
    {
        SqliteSettings engine = Translate(
            "'page_size': 8192, 'cache_size': 100, 'journal_mode': 'wal', 'synchronous': 1, 'secure_delete': 'FAST'"
        );

        Assert.Equal((8192, 819_200, JournalMode.Wal), (engine.PageSize, engine.CacheSize, engine.Journal));
        Assert.Equal((SyncPolicy.None, true, false), (engine.Sync, engine.SyncInOrder, engine.SecureDelete));
    }

    [Fact]
    public void A_negative_cache_size_counts_KiB() =>
        Assert.Equal(483 * Page, Translate("'cache_size': -2000").CacheSize);

    [Fact]
    public void A_pragma_that_the_model_lacks_gets_a_warning() =>
        Assert.Contains(Run("'auto_vacuum': 'FULL'").Warnings, one => one.Contains("auto_vacuum=FULL is not modelled"));

    private static SqliteSettings Translate(string options) =>
        (SqliteSettings)Assert.Single(Sim.Parse(Scenario(options)).Cases).Spec.Engine;

    private static CaseResult Run(string options, params string[] overrides) => Sim.Run(Scenario(options), overrides);

    private static string Scenario(string options) =>
        $"{Rows}, 'engines': [{{ 'type': 'sqlite', 'rowidSize': 3, 'options': {{ {options} }} }}]";
}
