using IndexSim.Host;

namespace IndexSim.Tests;

public class FractalTreeTests
{
    // 12 MB of rows and a cache of a sixth of that.
    private const string Rows = """
        'data': { 'rows': 100000, 'keySize': 16, 'valueSize': 104, 'loadOrder': 'random' },
        'host': { 'cache': '2MiB' }
        """;

    private const string Small = "'type': 'fractal-tree', 'nodeSize': '64KiB', 'basementSize': '4KiB'";

    [Fact]
    public void Random_puts_write_far_less_than_in_a_btree_and_more_as_the_fanout_grows()
    {
        double narrow = Run("put", $"{Small}, 'fanout': 8").Metric("writeAmp");
        double wide = Run("put", $"{Small}, 'fanout': 64").Metric("writeAmp");
        double btree = Run("put", "'type': 'btree-clustered', 'pageSize': '16KiB'").Metric("writeAmp");

        Assert.InRange(narrow, 2, btree / 10);
        Assert.True(wide > 2 * narrow, $"{wide} against {narrow}");
    }

    [Fact]
    public void A_get_reads_about_one_basement_node()
    {
        CaseResult result = Run("get", $"{Small}, 'fanout': 64");

        Assert.InRange(result.Metric("readsPerOp"), 0.8, 1.05);
        Sim.Near(4096.0 / 120, result.Metric("readAmp") / result.Metric("readsPerOp"), 0.15);
    }

    [Theory]
    [InlineData("true", 1)]
    [InlineData("false", 0)]
    public void An_insert_reads_only_to_check_that_its_key_is_new(string checks, int reads)
    {
        Machine machine = Sim.Load(
            $"'data': {{ 'rows': 5000 }}, 'engines': [{{ {Small}, 'uniqueChecks': {checks} }}], 'run': {{ 'scale': 1 }}"
        );
        var tally = new Tally();
        machine.Steps.Begin(tally, null);
        machine.Dataset.Indexes[0].Insert(Key.At(100, 1), new Entry(100, 1));

        Assert.Equal(reads, tally[Counter.Misses]);
    }

    // Nodes shrink by 4 and are thinned by 4.
    [Fact]
    public void A_miniature_has_the_amplification_of_the_full_size()
    {
        const string Scenario = """
            'data': { 'rows': 1000000, 'keySize': 16, 'valueSize': 104, 'loadOrder': 'random' },
            'host': { 'cache': '24MiB' },
            'workload': { 'mix': { 'get': 1, 'put': 1 } },
            'engines': [{ 'type': 'fractal-tree', 'nodeSize': '256KiB', 'basementSize': '16KiB' }],
            'run': { 'mode': 'count', 'scale': 1, 'warmup': 400000, 'operations': 1000000 }
            """;
        CaseResult full = Sim.Run(Scenario);
        CaseResult miniature = Sim.Run(Scenario, "run.scale=16");

        Assert.All(["readAmp", "writeAmp", "spaceAmp"], metric =>
            Sim.Near(full.Metric(metric), miniature.Metric(metric), 0.15)
        );
    }

    [Fact]
    public void TokuDB_options_give_the_same_run_as_their_settings()
    {
        CaseResult byOptions = Run(
            "put",
            """
            'type': 'tokudb',
            'options': {
              'tokudb_fanout': 8, 'tokudb_block_size': '64K', 'tokudb_read_block_size': '4K',
              'tokudb_row_format': 'tokudb_uncompressed', 'tokudb_directio': 'ON', 'tokudb_commit_sync': 'OFF',
              'tokudb_checkpointing_period': 0, 'tokudb_cleaner_period': 0, 'tokudb_cache_size': '2M'
            }
            """
        );
        CaseResult bySettings = Run("put", $"{Small}, 'fanout': 8");

        Assert.All(["writeAmp", "readsPerOp", "bytesWrittenPerOp"], metric =>
            Assert.Equal(bySettings.Metric(metric), byOptions.Metric(metric))
        );
    }

    private static CaseResult Run(string operation, string engine) =>
        Sim.Run(
            $$"""
            {{Rows}}, 'workload': { 'mix': { '{{operation}}': 1 } }, 'engines': [{ {{engine}} }],
            'run': { 'mode': 'count', 'scale': 1, 'warmup': 30000, 'operations': 60000 }
            """
        );
}
