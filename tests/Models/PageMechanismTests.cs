namespace IndexSim.Tests;

/// <summary>Each optional mechanism of the B-trees, against a figure worked out by hand.</summary>
public class PageMechanismTests
{
    private const string Run =
        "'data': { 'rows': 50000 }, 'run': { 'mode': 'count', 'scale': 1, 'warmup': 20000, 'operations': 40000 }";
    private const string Indexed = "data.secondaryIndexes=[{ \"keySize\": 8 }]";

    [Fact]
    public void Descriptors_and_reserved_frames_shrink_the_pool()
    {
        CaseResult result = Tree("get", "3MiB", "'frameOverhead': 4096, 'reservedFrames': 50");
        double cachedLeaves = (192 * 0.8) - 50 - 1;
        double missRate = 1 - (cachedLeaves / result.Metric("structure.leafPages"));
        Sim.Near(missRate, result.Metric("readsPerOp"), 0.015);
    }

    [Fact]
    public void Two_rows_of_each_leaf_read_a_neighbour()
    {
        // A leaf holds 16 rows of 1,020 B.
        double Reads(string settings) => Tree("get", "1MiB", settings, "data.valueSize=998").Metric("readsPerOp");
        Sim.Near(18.0 / 16, Reads("'readsNeighbourLeaf': true") / Reads("'readsNeighbourLeaf': false"), 0.01);
    }

    [Fact]
    public void Splitting_at_runs_leaves_narrow_pages_emptier_after_a_random_load()
    {
        double Fill(string settings) =>
            Tree("get", "1MiB", $"'pageSize': 2048, {settings}", "data.loadOrder=random").Metric("structure.leafFill");
        Assert.InRange(Fill("'splitAtRuns': false"), 0.68, 0.73);
        Assert.InRange(Fill("'splitAtRuns': true"), 0.62, 0.68);
    }

    [Fact]
    public void An_index_built_after_the_load_is_packed()
    {
        CaseResult result = Tree("get", "1MiB", "'secondaryLoadFill': 1, 'secondaryRowOverhead': 8", Indexed);

        // 510 entries of 32 B to a leaf make 99 leaves, and each tree has a root.
        Assert.Equal((result.Metric("structure.leafPages") + 99 + 2) * 16384, result.Metric("databaseSize"));
    }

    [Fact]
    public void Doublewrite_writes_each_old_page_twice()
    {
        CaseResult result = Tree("update", "1MiB", "'doublewrite': true");
        Sim.Near(result.Metric("writtenPerOp.eviction"), result.Metric("writtenPerOp.doublewrite"), 0.001);
    }

    [Fact]
    public void Undo_is_written_when_purge_is_held_back_and_is_not_part_of_the_database()
    {
        CaseResult held = Tree("update", "2MiB", "'undo': true, 'undoSegments': 1, 'purge': false");
        CaseResult purged = Tree("update", "2MiB", "'undo': true, 'undoSegments': 1, 'purgeBatch': 50");

        // A page takes 38 transactions of 186 + 26 + 116 B.
        Sim.Near(16384 / 38.0, held.Metric("writtenPerOp.undo"), 0.02);
        Assert.InRange(purged["writtenPerOp.undo"] ?? 0, 0, 5);
        Assert.Equal(purged.Metric("databaseSize"), held.Metric("databaseSize"));

        // In each 50 transactions purge frees two pages, at 100 B each. Starting a page logs 200 B.
        double pageUpkeep = (2 * (100 + 200) / 50.0) - (200 / 38.0);
        Sim.Near(30 + pageUpkeep, purged.Metric("writtenPerOp.wal") - held.Metric("writtenPerOp.wal"), 0.01);
    }

    [Fact]
    public void Deleted_rows_keep_their_space_until_they_are_purged()
    {
        double Leaves(string purge) =>
            Tree("delete", "16MiB", $"'undo': true, 'purge': {purge}", "run.operations=130000")
                .Metric("structure.leafPages");
        Assert.Equal(376, Leaves("false"));
        Assert.InRange(Leaves("true"), 19, 55);
    }

    [Fact]
    public void A_dirty_limit_acts_like_a_smaller_pool_for_writes()
    {
        CaseResult result = Tree("update", "16MiB", "'maxDirtyShare': 0.1");
        Sim.Near(1 - (102 / result.Metric("structure.leafPages")), result.Metric("pageWritesPerOp"), 0.02);
    }

    [Fact]
    public void The_cleaner_keeps_to_its_budget()
    {
        CaseResult result = Tree(
            "update",
            "16MiB",
            "'maxDirtyShare': 0.01, 'cleanerIops': 100",
            "run.mode=timed",
            "workload.rate=1000"
        );
        Sim.Near(100, result.Metric("pageWritesPerOp") * result.Metric("throughput"), 0.05);
    }

    [Fact]
    public void A_change_buffer_spares_inserts_the_read_of_a_secondary_leaf()
    {
        double Reads(double share) =>
            Tree("insert", "512KiB", $"'changeBufferShare': {share}", Indexed).Metric("readsPerOp");
        Assert.InRange(Reads(0), 0.8, 1);
        Assert.InRange(Reads(0.25), 0, 0.02);
    }

    [Fact]
    public void A_compressed_page_is_rounded_up_to_its_unit()
    {
        CaseResult result = Tree("update", "1MiB", "'pageCompression': 'lz4'", "data.compressesTo=0.3");
        Assert.Equal((result.Metric("structure.leafPages") + 1) * 8192, result.Metric("databaseSize"));
        Sim.Near(8192 * result.Metric("readsPerOp"), result.Metric("bytesReadPerOp"), 0.001);
        Sim.Near(8192 * result.Metric("pageWritesPerOp"), result.Metric("writtenPerOp.eviction"), 0.001);
    }

    [Fact]
    public void Read_ahead_overlaps_the_reads_of_a_long_scan()
    {
        double Latency(int pages) =>
            Tree(
                    "scan",
                    "1MiB",
                    $"'readAheadPages': {pages}, 'readAheadThreshold': 1",
                    "workload.scanLength=10000",
                    "workload.clients=1",
                    "run.mode=timed",
                    "run.warmup=0",
                    "run.operations=100",
                    "devices=[{ \"type\": \"simple\", \"latency\": \"10ms\", \"parallelism\": 8 }]"
                )
                .Metric("latencyMean");
        Assert.InRange(Latency(0) / Latency(8), 5, 8);
    }

    [Fact]
    public void Heap_rows_are_aligned()
    {
        CaseResult result = Case("postgres", "get", "1MiB", "'purge': true");

        // 4 + (25 + 116, rounded up to 144) goes 55 times into 8,168 B.
        Assert.Equal(Math.Ceiling(50000 / 55.0), result.Metric("structure.heapPages"));
    }

    [Fact]
    public void Dead_versions_pile_up_unless_they_are_pruned_and_vacuumed()
    {
        double Pages(string settings) =>
            Case("postgres", "update", "64MiB", settings, Indexed, "run.operations=130000")
                .Metric("structure.heapPages") / 910;
        Sim.Near(4, Pages("'purge': false"), 0.01);
        Assert.InRange(Pages("'purge': true"), 1, 1.25);
    }

    [Fact]
    public void Room_left_in_a_page_keeps_new_versions_there() =>
        Assert.Equal(1021, Case("postgres", "update", "64MiB", "'heapFill': 0.9").Metric("structure.heapPages"));

    [Fact]
    public void Each_page_is_logged_whole_and_written_once_for_each_checkpoint()
    {
        CaseResult result = Tree("put", "64MiB", "'fullPageWrites': true, 'fullCheckpoints': true, 'logSize': '4MiB'");

        // A put logs 140 B, and the rest is page images.
        Sim.Near(result.Metric("pageWritesPerOp") * 16384, result.Metric("writtenPerOp.wal") - 140, 0.02);
        Assert.InRange(result.Metric("pageWritesPerOp"), 0.7, 0.76);
    }

    private static CaseResult Tree(string call, string cache, string settings, params string[] overrides) =>
        Case("btree-clustered", call, cache, settings, overrides);

    private static CaseResult Case(
        string type,
        string call,
        string cache,
        string settings,
        params string[] overrides
    ) =>
        Sim.Run(
            $$"""
            {{Run}},
            'workload': { 'mix': { '{{call}}': 1 } },
            'host': { 'cache': '{{cache}}' },
            'engines': [{ 'type': '{{type}}', {{settings}} }]
            """,
            overrides
        );
}
