using IndexSim.Host;
using IndexSim.Host.Running;
using IndexSim.Workloads;
using IndexSim.Workloads.LinkBench;

namespace IndexSim.Tests;

public class TransactionTests
{
    private const string Count = "'run': { 'mode': 'count', 'scale': 1, 'warmup': 0, 'operations': 2000 }";
    private const string Shop = """
        'data': { 'rows': 5000 },
        'workload': {
          'type': 'transactions',
          'tables': [
            { 'name': 'customers', 'rows': 0.1, 'keySize': 8, 'valueSize': 92 },
            { 'name': 'orders', 'keySize': 8, 'valueSize': 42,
              'indexes': [{ 'name': 'day', 'keySize': 4, 'values': 30 }] }
          ],
          'transactions': [
            { 'name': 'buy', 'weight': 1,
              'statements': [
                { 'do': 'get' },
                { 'do': 'update', 'rows': 'same' },
                { 'do': 'insert', 'table': 'orders', 'times': 3 }
              ] },
            { 'name': 'browse', 'weight': 3,
              'statements': { 'do': 'scan', 'table': 'orders', 'index': 'day', 'length': 10 } }
          ]
        }
        """;

    public static TheoryData<string> Benchmarks =>
        [
            .. new Registry()
                .Components.Where(component =>
                    component.SettingsType == typeof(TransactionsSettings) || component.Name == "linkbench"
                )
                .Select(component => component.Name),
        ];

    [Theory]
    [MemberData(nameof(Benchmarks))]
    public void A_benchmark_runs_on_every_ordered_engine_as_a_miniature(string name)
    {
        int operations = name.EndsWith("scan", StringComparison.Ordinal) ? 8 : 400;
        IReadOnlyList<CaseResult> results = Sim.RunAll(
            $$"""
            'data': { 'rows': 8000 },
            'workload': { 'type': '{{name}}', 'clients': 2 },
            'run': { 'scale': 4, 'warmup': 0, 'operations': {{operations}} },
            'engines': [
              'innodb', 'postgres', 'wiredtiger', 'sqlite', 'lmdb', 'myrocks', 'lsm-tiered', 'tokudb', 'index-log'
            ]
            """
        );

        Assert.All(results, result => Assert.True(result.Metric("throughput") > 0));
    }

    [Fact]
    public void A_transaction_of_ones_own_does_what_its_statements_say()
    {
        Machine machine = Sim.Load($"{Shop}, 'engines': 'btree-clustered', {Count}");
        var phase = new PhaseState(machine, machine.Spec.Phases[0], 0);
        new CountRunner(machine).Run(phase, 2000);
        Tally buy = phase.Tallies[0];
        Tally browse = phase.Tallies[1];

        double buys = buy[Counter.Operations];
        double orders = 5000 + (3 * buys);
        Sim.Near(500, buys, 0.15);
        Assert.Equal(100 + (3 * 50), buy[Counter.BytesPut] / buys);
        Assert.Equal(100, buy[Counter.BytesReturned] / buys);
        Assert.Equal(10 * 50, browse[Counter.BytesReturned] / browse[Counter.Operations]);
        Assert.Equal([500, orders, orders], machine.Dataset.Indexes.Select(index => (double)Entries(index).Count));
    }

    [Theory]
    [InlineData("workload.transactions.buy.statements.0.table=order", "no table called")]
    [InlineData("workload.transactions.browse.statements.index=week", "no index called")]
    [InlineData("workload.transactions.buy.name=a.b", "cannot have a dot")]
    [InlineData("phases={\"workload\": {\"copies\": 2}}", "other tables")]
    public void A_mistake_in_a_transaction_is_named(string change, string message) =>
        Assert.Contains(message, Assert.Throws<InputException>(() => Sim.Parse(Shop, change)).Message);

    [Fact]
    public void The_binlog_holds_both_images_of_an_updated_row()
    {
        CaseResult result = Sim.Run(
            $$"""
            'data': { 'rows': 5000 },
            'workload': 'sysbench-update-nonindex',
            'engines': { 'type': 'innodb', 'options': { 'log_bin': 'mysql-bin' } },
            {{Count}}
            """
        );

        double logged = result.Metric("writtenPerOp.binlog") + result.Metric("writtenPerOp.wal");
        Assert.Equal((2 * 188) + 90 + 110, result.Metric("writtenPerOp.binlog"));
        Assert.Equal(logged / 188, result.Metric("walAmp"), 6);
    }

    [Fact]
    public void MyRocks_looks_for_a_new_key_unless_it_is_bulk_loading_and_never_reads_a_secondary_index()
    {
        IReadOnlyList<CaseResult> results = Sim.RunAll(
            $$"""
            'data': { 'rows': 20000, 'loadOrder': 'random', 'secondaryIndexes': { 'keySize': 8 } },
            'workload': { 'mix': { 'insert': 1 } },
            'host': { 'cache': '16KiB' },
            {{Count}},
            'engines': [
              { 'type': 'myrocks', 'cacheMetadata': false },
              { 'type': 'myrocks', 'name': 'bulk', 'options': { 'rocksdb_bulk_load': 1 } }
            ]
            """
        );

        Assert.InRange(results[0].Metric("readsPerOp"), 0.95, 1.1);
        Assert.Equal(0, results[1].Metric("readsPerOp"));
    }

    [Fact]
    public void MyRocks_syncs_its_commits_by_default()
    {
        var engine = (Models.StoreSettings)Sim.Parse("'engines': 'myrocks'").Cases[0].Spec.Engine;

        Assert.Equal(Models.SyncPolicy.Commit, engine.Sync);
    }

    [Fact]
    public void A_file_that_moves_to_a_compressed_level_is_compressed()
    {
        CaseResult result = Sim.Run(
            """
            'data': { 'rows': 50000, 'compressesTo': 0.5 },
            'workload': { 'mix': { 'get': 1 } },
            'run': { 'mode': 'count', 'operations': 100 },
            'engines': {
              'type': 'lsm-leveled', 'memtableSize': '16KiB', 'baseLevelSize': '64KiB',
              'compression': 'zlib', 'uncompressedLevels': 2
            }
            """
        );

        Sim.Near(0.55, result.Metric("spaceAmp"), 0.08);
    }

    [Theory]
    [InlineData(100_000)]
    [InlineData(1_000_000)]
    public void LinkBench_degrees_keep_their_mean_and_shape_in_a_miniature(int nodes)
    {
        int[] degrees = [.. Enumerable.Range(0, nodes).Select(rank => Degrees.Of(rank, nodes))];
        double ShareUpTo(int most) => Math.Round(degrees.Count(degree => degree <= most) / (double)nodes, 4);

        Sim.Near(4.1, degrees.Average(), 0.08);
        Assert.Equal(0.453, ShareUpTo(0));
        Assert.Equal(0.775, ShareUpTo(1));
        Assert.Equal(0.958, ShareUpTo(5));
        Assert.Equal(0.9983, ShareUpTo(100));
    }

    [Theory]
    [InlineData("'innodb'")]
    [InlineData("{ 'type': 'myrocks', 'memtableSize': '16KiB', 'fileSize': '16KiB', 'baseLevelSize': '64KiB' }")]
    public void LinkBench_keeps_one_index_entry_for_each_link(string engine)
    {
        Machine machine = Sim.Load(
            $"'data': {{ 'rows': 3000 }}, 'workload': 'linkbench', 'engines': {engine}, {Count}"
        );
        var phase = new PhaseState(machine, machine.Spec.Phases[0], 0);
        new CountRunner(machine).Run(phase, 30_000);

        // A link's tag is the low half of its index key.
        Assert.Equal(
            Entries(machine.Dataset.Indexes[0]).Select(link => link.Entry.Tag).Order(),
            Entries(machine.Dataset.Indexes[1]).Select(entry => (uint)entry.Key).Order()
        );
        Assert.Equal(10, phase.Tallies.Count(kind => kind[Counter.Operations] > 0));
        Sim.Near(0.507, phase.Tallies[0][Counter.Operations] / 30_000, 0.02);
    }

    [Fact]
    public void Read_amplification_counts_the_reads_of_a_transaction_that_also_writes()
    {
        static double ReadAmp(string statements)
        {
            CaseResult result = Sim.Run(
                $$"""
                'data': { 'rows': '20k' },
                'host': { 'cache': '256KiB' },
                'engines': 'btree-clustered',
                'run': { 'mode': 'count', 'operations': '5k' },
                'workload': { 'type': 'transactions', 'transactions': { 'statements': [{{statements}}] } }
                """
            );
            return result.Metric("readAmp");
        }

        Sim.Near(ReadAmp("{ 'do': 'get' }"), ReadAmp("{ 'do': 'get' }, { 'do': 'update' }"), 0.03);
    }

    private static List<(long Key, Entry Entry)> Entries(IIndex index)
    {
        List<(long, Entry)> entries = [];
        index.Seek(0);
        while (index.Next(out long key, out Entry entry))
        {
            entries.Add((key, entry));
        }

        return entries;
    }
}
