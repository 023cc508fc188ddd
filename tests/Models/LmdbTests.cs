using IndexSim.Models;
using IndexSim.Models.Lmdb;

namespace IndexSim.Tests;

public class LmdbTests
{
    private const int Page = 4096;

    // A node takes 126 B, so 32 fit in a leaf. Ascending keys leave 31: 1,000 leaves under 7 inner pages and a root.
    private const string Rows = """
        'data': { 'rows': 31000, 'keySize': 16, 'valueSize': 100 },
        'workload': { 'mix': { 'put': 1 }, 'clients': 1 },
        'host': { 'cache': '64MiB' },
        'devices': 'nvme-ssd',
        'run': { 'mode': 'count', 'scale': 1, 'warmup': 5000, 'operations': 10000 }
        """;

    public static string[] TinyEngines { get; } =
    [
        "'type': 'btree-mapped', 'pageSize': 512",
        "'type': 'lmdb', 'pageSize': 1024, 'append': true, 'namedDatabases': true",
    ];

    [Theory]
    [InlineData(false, 1000)]
    [InlineData(true, 969)]
    public void Ascending_keys_leave_a_leaf_one_row_short_unless_they_are_appended(bool appends, int leaves) =>
        Assert.Equal(leaves, Run($"'MDB_APPEND': '{appends}'").Metric("structure.leafPages"));

    [Fact]
    public void Random_keys_leave_leaves_about_two_thirds_full() =>
        Assert.InRange(Run("", "data.loadOrder=random").Metric("structure.leafFill"), 0.64, 0.72);

    [Theory]
    [InlineData("", 5)]
    [InlineData("'maxdbs': 4", 6)]
    public void A_commit_writes_the_path_the_free_list_and_a_meta_page(string options, int pages)
    {
        CaseResult result = Run(options);

        Assert.Equal(pages, result.Metric("pageWritesPerOp"));
        Assert.Equal(pages * Page, result.Metric("bytesWrittenPerOp"));
    }

    [Fact]
    public void A_transaction_copies_each_page_once_and_the_file_holds_two_of_them_more()
    {
        // 1,000 puts reach 1 - 1/e of the leaves, and all 8 inner pages. The free list and the meta page add a few.
        CaseResult result = Run("", "workload.rowsPerTransaction=1000");

        Sim.Near(0.632 + 0.008 + 0.005, result.Metric("pageWritesPerOp"), 0.02);
        Sim.Near((1010 + (2 * 645)) * Page, result.Metric("diskSize"), 0.03);
        Sim.Near(1010 * Page, result.Metric("databaseSize"), 0.01);
    }

    // A node may take 2,040 B with its pointer. A run of overflow pages has one header of 16 B.
    [Theory]
    [InlineData(2015, 1)]
    [InlineData(8176, 2)]
    [InlineData(8177, 3)]
    public void A_large_value_gets_pages_of_its_own(int valueSize, int pages)
    {
        CaseResult result = Run("", "data.rows=2000", $"data.valueSize={valueSize}");

        // A leaf then holds 120 nodes of 34 B.
        Assert.Equal(17, result.Metric("structure.leafPages"));
        Assert.InRange(result.Metric("databaseSize") / Page, 2000 * pages, (2000 * pages) + 25);
    }

    [Fact]
    public void Deletes_merge_leaves_that_are_under_a_quarter_full()
    {
        // These delete all but 1/e^3 of the rows.
        CaseResult result = Run("", "workload.mix={\"delete\":1}", "run.warmup=83000");

        Assert.InRange(result.Metric("structure.leafFill"), 0.25, 0.4);
    }

    [Fact]
    public void Each_sync_of_a_commit_costs_time()
    {
        double Latency(string options) =>
            Run(options, "run.mode=timed", "devices=hdd", "run.operations=500", "run.warmup=100").Metric("latencyMean");

        Assert.True(Latency("") > Latency("'MDB_NOMETASYNC': true"));
    }

    [Theory]
    [InlineData(1)]
    [InlineData(500)]
    public void A_miniature_copies_the_real_path(int rowsPerTransaction)
    {
        string[] large =
        [
            "data.rows=800k",
            "host.cache=32MiB",
            "run.warmup=32k",
            "run.operations=64k",
            $"workload.rowsPerTransaction={rowsPerTransaction}",
        ];
        CaseResult full = Run("", large);
        CaseResult miniature = Run("", [.. large, "run.scale=16"]);

        Assert.Equal(4, miniature.Metric("structure.height"));
        Assert.All(["writeAmp", "readsPerOp", "spaceAmp"], metric =>
            Sim.Near(full.Metric(metric), miniature.Metric(metric), 0.06)
        );
    }

    [Fact]
    public void A_run_that_is_shorter_than_a_transaction_gets_a_warning() =>
        Assert.Contains(Run("", "workload.rowsPerTransaction=20000").Warnings, one => one.Contains("Run for longer"));

    [Fact]
    public void A_key_of_over_511_bytes_is_refused() =>
        Assert.Equal(Status.Unsupported, Run("", "data.keySize=512").Phase.Status);

    [Theory]
    [InlineData("", "1MiB", true)]
    [InlineData("", "64MiB", false)]
    [InlineData("'MDB_NORDAHEAD': true", "1MiB", false)]
    public void Read_ahead_gets_a_warning_if_the_data_does_not_fit(string options, string cache, bool warns) =>
        Assert.Equal(warns, Run(options, $"host.cache={cache}").Warnings.Any(one => one.Contains("MDB_NORDAHEAD")));

    [Fact]
    public void Flags_become_settings()
    {
        Study study = Sim.Parse(Scenario("'page_size': '16K', 'MDB_NOSYNC': true, 'MDB_NOMETASYNC': true"));
        var engine = (LmdbSettings)Assert.Single(study.Cases).Spec.Engine;

        Assert.Equal((16_384, SyncPolicy.None, false), (engine.PageSize, engine.Sync, engine.SyncMeta));
    }

    private static CaseResult Run(string options, params string[] overrides) => Sim.Run(Scenario(options), overrides);

    private static string Scenario(string options) =>
        $"{Rows}, 'engines': [{{ 'type': 'lmdb', 'options': {{ {options} }} }}]";
}
