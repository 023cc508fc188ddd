namespace IndexSim.Tests;

public class BTreeTests
{
    private const string Table = """
        'data': { 'rows': 100000 },
        'engines': ['btree-clustered'],
        'run': { 'mode': 'count', 'warmup': 50000, 'operations': 100000 }
        """;

    [Theory]
    [InlineData(1)]
    [InlineData(0.9)]
    public void Ascending_keys_split_at_the_right_edge(double fill)
    {
        CaseResult result = Sim.Run(Table, $"engines.appendFill={fill}", "run.warmup=0", "run.operations=1");

        Sim.Near(fill, result.Metric("structure.leafFill"), 0.01);
    }

    [Fact]
    public void Deleting_most_rows_merges_the_leaves()
    {
        CaseResult result = Sim.Run(Table, "workload.mix.delete=1", "run.operations=250000");

        // 5% of the rows are left, which without merges would be spread over all 752 leaves.
        Assert.InRange(result.Metric("structure.leafPages"), 38, 76);
    }

    [Fact]
    public void An_uncached_update_reads_and_writes_a_page_unless_it_is_in_the_pool()
    {
        CaseResult result = Sim.Run(Table, "workload.mix.update=1", "host.cache=3MiB");
        double missRate = 1 - (191 / result.Metric("structure.leafPages"));

        Sim.Near(missRate, result.Metric("readsPerOp"), 0.02);
        Sim.Near(missRate * 16384, result.Metric("writtenPerOp.eviction"), 0.02);

        // One descent serves the read and the write. The root's second child is nearly empty, which costs part of a
        // comparison.
        Assert.InRange(result.Metric("comparisonsPerOp"), Math.Log2(100_000), Math.Log2(100_000) + 1);
    }

    [Fact]
    public void A_cached_tree_is_written_once_for_each_turn_of_the_log()
    {
        CaseResult result = Sim.Run(
            Table,
            "workload.mix.put=1",
            "host.cache=1GiB",
            "engines.logSize=2MiB",
            "run.operations=300000"
        );
        double pages = result.Metric("structure.leafPages");
        double putsPerTurn = 0.75 * 2 * Size.MiB / result.Metric("writtenPerOp.wal");

        // A clean page waits for its next put, and is then dirty for a turn.
        Sim.Near(pages / (putsPerTurn + pages), result.Metric("pageWritesPerOp"), 0.05);
        Assert.Null(result["writtenPerOp.eviction"]);
    }

    [Fact]
    public void A_row_larger_than_a_page_is_read_from_overflow_pages()
    {
        CaseResult result = Sim.Run(
            Table,
            "data.rows=5000",
            "data.valueSize=60000",
            "workload.mix.get=1",
            "host.cache=1MiB",
            "run.warmup=1000",
            "run.operations=5000"
        );

        Sim.Near(4, result.Metric("readsPerOp"), 0.15);
    }

    [Fact]
    public void A_miniature_reports_the_comparisons_and_height_of_the_full_tree()
    {
        CaseResult result = Sim.Run(
            Table,
            "data.rows=1B",
            "run.scale=8192",
            "workload.mix.get=1",
            "run.operations=100M"
        );

        Sim.Near(Math.Log2(1e9), result.Metric("comparisonsPerOp"), 0.02);
        Assert.Equal(4, result.Metric("structure.height"));
    }
}
