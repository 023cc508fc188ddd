namespace IndexSim.Tests;

/// <summary>The keys that give each table of a transactions workload a behaviour of its own.</summary>
public class TableSkewTests
{
    [Theory]
    [InlineData("'distribution': 'hotspot', 'hotRows': 0.01, 'hotOperations': 1")]
    [InlineData("'distribution': 'recent', 'hotRows': 0.002")]
    [InlineData("'distribution': 'zipfian', 'theta': 2.5")]
    public void A_table_with_a_few_hot_rows_stays_cached_beside_a_uniform_one(string skew)
    {
        CaseResult result = Run(
            $"{{ 'name': 'hot', {skew} }}, {{ 'name': 'cold' }}",
            "{ 'do': 'get', 'table': 'hot' }, { 'do': 'get', 'table': 'cold' }"
        );
        Assert.InRange(result.Metric("tables.hot.readsPerOp"), 0, 0.1);
        Assert.InRange(result.Metric("tables.cold.readsPerOp"), 0.8, 1.1);
        Sim.Near(
            result.Metric("readsPerOp"),
            result.Metric("tables.hot.readsPerOp") + result.Metric("tables.cold.readsPerOp"),
            1e-6
        );
    }

    [Fact]
    public void Writes_may_choose_other_rows_than_reads()
    {
        const string Table =
            "{ 'name': 't', 'writes': { 'distribution': 'hotspot', 'hotRows': 0.01, 'hotOperations': 1 } }";
        Assert.InRange(Run(Table, "{ 'do': 'update' }").Metric("readsPerOp"), 0, 0.01);
        Assert.InRange(Run(Table, "{ 'do': 'get' }").Metric("readsPerOp"), 0.8, 1.1);
    }

    [Fact]
    public void Updates_miss_in_an_index_in_proportion_to_the_share_that_change_it()
    {
        static double Misses(string share) =>
            Run(
                    $"{{ 'name': 't', 'indexedUpdates': {share}, 'indexes': [{{ 'name': 'i', 'keySize': 100 }}] }}",
                    "{ 'do': 'update' }"
                )
                .Metric("readsPerOp");
        // The old entry's leaf and the new one's, and at most the page above each.
        Assert.InRange(Misses("1") - Misses("0"), 2, 4);
        Sim.Near((Misses("0") + Misses("1")) / 2, Misses("0.5"), 0.1);
    }

    [Theory]
    [InlineData(0, 0.7, 1.5)]
    [InlineData(1, 0, 0.01)]
    public void Inserts_whose_values_ascend_find_their_index_leaf_cached(int share, double least, double most)
    {
        string table =
            $"{{ 'name': 't', 'ascendingInserts': {share}, 'indexes': [{{ 'name': 'i', 'keySize': 100 }}] }}";
        Assert.InRange(Run(table, "{ 'do': 'insert' }").Metric("readsPerOp"), least, most);
    }

    [Fact]
    public void A_put_does_not_read_its_row()
    {
        string[] lsm = ["engines={ \"type\": \"lsm-leveled\", \"memtableSize\": \"64KiB\" }"];
        Assert.Equal(0, Run("{ 'name': 't' }", "{ 'do': 'put' }", lsm).Metric("readsPerOp"));
        Assert.InRange(Run("{ 'name': 't' }", "{ 'do': 'update' }", lsm).Metric("readsPerOp"), 0.7, 2);
    }

    [Fact]
    public void A_logs_padding_can_be_left_out_of_the_bytes_written_and_still_wears_the_drive()
    {
        static CaseResult With(bool padding) =>
            Sim.Run(
                """
                'data': { 'rows': 1000, 'valueSize': 100 }, 'workload': { 'mix': { 'put': 1 }, 'clients': 1 },
                'engines': { 'type': 'btree-clustered', 'sync': 'commit' }, 'devices': 'samsung-pm9a3',
                'run': { 'warmup': 0, 'operations': 2000 }
                """,
                $"engines.countsLogPadding={(padding ? "true" : "false")}"
            );
        (CaseResult counted, CaseResult bare) = (With(true), With(false));
        Assert.InRange(counted.Metric("writtenPerOp.wal"), 4096, 4500);
        Assert.InRange(bare.Metric("writtenPerOp.wal"), 100, 250);
        Assert.Equal(counted.Metric("lifeYears"), bare.Metric("lifeYears"));
    }

    private static CaseResult Run(string tables, string statements, params string[] overrides) =>
        Sim.Run(
            $$"""
            'data': { 'rows': 20000, 'valueSize': 200 }, 'host': { 'cache': '256KiB' },
            'workload': {
              'type': 'transactions', 'distribution': 'uniform', 'tables': [{{tables}}],
              'transactions': [{ 'name': 'one', 'statements': [{{statements}}] }] },
            'engines': { 'type': 'btree-clustered', 'pageSize': 4096 }, 'run': { 'mode': 'count', 'operations': 5000 }
            """,
            overrides
        );
}
