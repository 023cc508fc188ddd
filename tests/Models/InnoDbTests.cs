using IndexSim.Models;
using IndexSim.Models.InnoDb;

namespace IndexSim.Tests;

/// <summary>Each of InnoDB's rules, against a figure worked out by hand.</summary>
public class InnoDbTests
{
    // Without undo and with a tiny pool, every figure is that of the leaves.
    private const string Updates = """
        'data': { 'rows': 27000, 'keySize': 8, 'valueSize': 300, 'compressesTo': 0.4 },
        'workload': { 'mix': { 'update': 1 }, 'clients': 1 }, 'host': { 'cache': '256KiB' },
        'engines': [{
            'type': 'innodb', 'undo': false, 'sync': 'none', 'reservedFrames': 0, 'evictionBatch': 1,
            'oldPageTime': '0s'
        }],
        'run': { 'mode': 'count', 'scale': 1, 'warmup': 10000, 'operations': 10000 }
        """;

    private const string Block4 = "engines.options.key_block_size=4";
    private const string Inserts = "workload.mix={ \"insert\": 1 }";

    // The pool has 253 frames. No neighbour is read, so every page in it is dirtied as soon as it comes.
    private static readonly string[] PlainLru =
    [
        "host.cache=4MiB",
        "engines.cachePolicy=lru",
        "engines.readsNeighbourLeaf=false",
    ];

    // A row takes its share of the value, 1.87% more for the repeats, 4.6 B of key and a slot of 15 B. A block of 4 KiB
    // has 3,922 B for them, and a page of 16 KiB holds 49 rows before they are compressed.
    [Theory]
    [InlineData(1, 12)]
    [InlineData(0.4, 27)]
    [InlineData(0.1, 49)]
    public void A_compressed_page_holds_what_fits_both_the_page_and_the_block(double compressesTo, int rowsPerLeaf)
    {
        CaseResult result = Sim.Run(
            Updates,
            Block4,
            "engines.compressionFailureShare=0",
            $"data.compressesTo={compressesTo}"
        );

        Assert.Equal(Math.Ceiling(27000.0 / rowsPerLeaf), result.Metric("structure.leafPages"));
        Sim.Near(4096 * result.Metric("structure.leafPages"), result.Metric("databaseSize"), 0.01);
    }

    [Fact]
    public void A_codecs_own_ratio_decides_what_fits() =>
        Assert.Equal(27000 / 12, Sim.Run(Updates, Block4, "data.codecs.zlib=1").Metric("structure.leafPages"));

    [Fact]
    public void An_update_of_a_packed_block_logs_it_twice_and_reads_both_neighbours()
    {
        CaseResult result = Sim.Run(Updates, Block4, "host.cache=128KiB");

        // The first image lacks the row, which takes 145 B.
        Sim.Near((2 * 4096) - 145, result.Metric("writtenPerOp.wal"), 0.03);
        Sim.Near(3, result.Metric("readsPerOp"), 0.05);

        // Only a page that was changed again while it waited to be written needs a copy.
        Assert.InRange(result["writtenPerOp.doublewrite"] ?? 0, 0, 0.01 * 16384);
    }

    [Fact]
    public void A_block_with_room_is_compressed_again_when_its_log_is_full()
    {
        // 49 rows take 7,290 B of 8 KiB, which leaves room for two changes of 311 B.
        CaseResult result = Sim.Run(Updates, "engines.options.key_block_size=8");
        double eachUpdate = 11 + 311 + 15 + 14 + 90;

        Sim.Near(eachUpdate + (7290 / 2.0), result.Metric("writtenPerOp.wal"), 0.02);
        Sim.Near(16384 / 2.0 * result.Metric("pageWritesPerOp"), result.Metric("writtenPerOp.doublewrite"), 0.05);
    }

    [Fact]
    public void Padding_grows_while_compressions_fail_and_shrinks_when_they_stop()
    {
        var padding = new Models.InnoDb.CompressionPadding(new InnoDbSettings(), pageSize: 16384);
        void Compress(int rounds, int failuresInEach)
        {
            for (int i = 0; i < rounds * 128; i++)
            {
                padding.Count(fits: i % 128 >= failuresInEach);
            }
        }

        Compress(rounds: 3, failuresInEach: 8);
        Assert.Equal(3 * 128, padding.Bytes);
        Compress(rounds: 5, failuresInEach: 7);
        Assert.Equal(2 * 128, padding.Bytes);
        Compress(rounds: 100, failuresInEach: 128);
        Assert.Equal(8192 - 128, padding.Bytes);
    }

    [Fact]
    public void A_split_reads_both_neighbours_and_writes_two_more_pages()
    {
        string[] largeRows = [Inserts, "data.valueSize=2000", "data.loadOrder=random", "run.warmup=0"];
        double before = Sim.Run(Updates, [.. largeRows, "run.operations=1"]).Metric("structure.leafPages");
        CaseResult result = Sim.Run(Updates, [.. largeRows, "host.cache=1MiB", "run.operations=3000"]);
        double splits = (result.Metric("structure.leafPages") - before) / 3000;

        // The file's two map pages are never made young. At most, they come and go with each 24 of the pool's 64
        // frames.
        double pages = 1 + (2 * splits);
        double mapPages = 2 * (pages + splits) / 24;

        // A few inserts go to the next leaf in place of a split, and they read the neighbours too.
        Assert.InRange(result.Metric("readsPerOp"), pages - 0.01, pages + mapPages + 0.1);
        Assert.InRange(result.Metric("pageWritesPerOp"), pages - 0.05, pages + mapPages + 0.1);
    }

    [Fact]
    public void A_split_logs_the_rows_that_it_moves()
    {
        double Logged(string order) =>
            Sim.Run(Updates, Inserts, $"data.loadOrder={order}", "run.operations=50000").Metric("writtenPerOp.wal");

        // Ascending keys move nothing. Otherwise a page is added for each 32 rows, and half of a page's 49 move to it.
        Sim.Near(11 + 11 + 308 + 90, Logged("sequential"), 0.01);
        Sim.Near(24.5 / 32 * (308 + 14), Logged("random") - Logged("sequential"), 0.1);
    }

    [Theory]
    [InlineData(8000, 0)]
    [InlineData(8200, 1)]
    [InlineData(16400, 2)]
    public void A_value_of_over_half_a_page_has_pages_of_its_own(int valueSize, int pages)
    {
        CaseResult result = Sim.Run(Updates, "data.rows=2000", $"data.valueSize={valueSize}");
        Assert.Equal(2000 * pages, result["structure.heapPages"] ?? 0);
    }

    [Fact]
    public void An_old_value_keeps_its_pages_until_it_is_purged()
    {
        string[] largeRows = ["data.rows=3000", "data.valueSize=9000", "engines.undo=true", "engines.purgeBatch=300"];
        double Pages(string purge) =>
            Sim.Run(Updates, [.. largeRows, $"engines.purge={purge}"]).Metric("structure.heapPages");

        Assert.Equal(3000 + 20000, Pages("false"));
        Assert.Equal(3000 + (20000 % 300), Pages("true"));
    }

    [Fact]
    public void An_undo_page_is_left_once_it_is_three_quarters_full()
    {
        CaseResult result = Sim.Run(
            Updates,
            "engines.undo=true",
            "engines.undoSegments=1",
            "engines.purge=false",
            "host.cache=4MiB",
            "engines.logSize=1GiB"
        );

        // 24 transactions of 186 + 26 + 308 B pass 12,189 B.
        Sim.Near(16384 / 24.0, result.Metric("writtenPerOp.undo"), 0.03);
    }

    [Fact]
    public void Pages_that_are_written_ahead_of_eviction_may_be_dirtied_again()
    {
        // Of the 100 pages that are written together, 50 on average are still in the pool and clean.

        double Writes(int batch) =>
            Sim.Run(Updates, [.. PlainLru, $"engines.evictionBatch={batch}"]).Metric("pageWritesPerOp");
        Sim.Near(50.0 / 587, Writes(100) - Writes(1), 0.1);
    }

    [Fact]
    public void A_freed_undo_page_is_not_used_again_at_once_and_so_drifts_through_the_pool()
    {
        string[] undo = ["engines.undo=true", "engines.undoSegments=1", "engines.purgeBatch=24"];
        CaseResult result = Sim.Run(Updates, [.. undo, .. PlainLru, "run.operations=50000"]);

        // A page that is not used again stays for this many updates, and an undo page is started for every 24. The
        // root, the segment's header and the two pages of its map are always in the pool.
        double reads = result.Metric("readsPerOp");
        double stay = -587 * Math.Log(reads);
        double undoPages = 253 - 4 - (587 * (1 - reads));
        Sim.Near(stay / 24, undoPages, 0.15);
    }

    [Theory]
    [InlineData("count", "200us", 1000, false)]
    [InlineData("count", "200us", 2, true)]
    [InlineData("count", "100ms", 1000, true)]
    [InlineData("timed", "100ms", 1000, false)]
    [InlineData("timed", "1ns", 2, true)]
    public void Hot_pages_become_young_only_if_they_stay_for_the_old_blocks_time(
        string mode,
        string operation,
        int milliseconds,
        bool becomeYoung
    )
    {
        // The old part's 281 pages turn over in about a thousand gets.
        double Reads(long delay) =>
            Sim.Run(
                    $$"""
                    'data': { 'rows': 999000, 'keySize': 8, 'valueSize': 300 }, 'host': { 'cache': '12MiB' },
                    'engines': [{ 'type': 'innodb', 'reservedFrames': 0, 'untimedOperation': '{{operation}}',
                        'options': { 'innodb_old_blocks_time': {{delay}} } }],
                    'workload': { 'mix': { 'get': 1 }, 'distribution': 'latest', 'clients': 1 },
                    'devices': ['nvme-ssd'], 'run': { 'mode': '{{mode}}', 'scale': 1, 'warmup': 0, 'operations': 20000 }
                    """
                )
                .Metric("readsPerOp");

        const long Never = 4_000_000_000;
        Assert.Equal(becomeYoung, Reads(milliseconds) < 0.9 * Reads(Never));
    }

    [Theory]
    [InlineData(1, true)]
    [InlineData(32, false)]
    public void Purge_falls_behind_many_clients_unless_it_has_threads_enough(int threads, bool fallsBehind)
    {
        CaseResult result = Sim.Run(
            """
            'data': { 'rows': 200000, 'secondaryIndexes': [{ 'keySize': 8 }] }, 'host': { 'cache': '4MiB' },
            'workload': { 'mix': { 'update': 1 }, 'clients': 16 }, 'devices': ['nvme-ssd'],
            'engines': [{ 'type': 'innodb', 'sync': 'none', 'undoSegments': 1, 'purgeBatch': 200 }],
            'run': { 'mode': 'timed', 'scale': 1, 'warmup': 2000, 'operations': 5000 }
            """,
            $"engines.options.innodb_purge_threads={threads}"
        );

        Assert.Equal(fallsBehind, result.Warnings.Any(warning => warning.Contains("Purge cannot keep up")));
    }

    [Theory]
    [InlineData("update", "31MiB", true)]
    [InlineData("update", "32MiB", false)]
    [InlineData("get", "31MiB", false)]
    public void Writes_through_a_small_pool_are_said_to_be_rough(string call, string pool, bool isRough)
    {
        CaseResult result = Sim.Run(
            Updates,
            "engines.undo=true",
            $"host.cache={pool}",
            $$"""workload.mix={ "{{call}}": 1 }"""
        );

        Assert.Equal(isRough, result.Warnings.Any(warning => warning.Contains("rollback segments compete")));
    }

    [Fact]
    public void Count_mode_gives_the_cleaner_no_budget_for_the_dirty_limit()
    {
        CaseResult result = Sim.Run(Updates, "host.cache=32MiB", "engines.maxDirtyShare=0.1");

        Assert.Equal(0, result.Metric("pageWritesPerOp"));
        Assert.Contains(result.Warnings, warning => warning.Contains("maxDirtyShare", StringComparison.Ordinal));
    }

    [Fact]
    public void Options_set_the_block_the_free_frames_and_the_age_of_the_log()
    {
        Study study = Sim.Parse(
            """
            'devices': ['nvme-ssd'], 'engines': [{ 'type': 'innodb', 'options': {
                'row_format': 'COMPRESSED', 'innodb_page_size': '8k', 'innodb_compression_pad_pct_max': 25,
                'innodb_lru_scan_depth': 1024, 'innodb_io_capacity_max': 400, 'innodb_log_file_size': '4M' } }]
            """
        );
        var engine = (ClusteredBTreeSettings)Assert.Single(study.Cases).Spec.Engine;

        Assert.Equal((4096, 0.25), (engine.Pages.CompressedPageUnit, engine.InnoDb.CompressionPadShare));
        Assert.Equal((768, 400), (engine.Pages.ReservedFrames, engine.Pages.EvictionBatch));
        Sim.Near(15.0 / 16 * 0.9 * (3.6 - 0.375) / 4, engine.Pages.CheckpointAge, 0.001);
    }
}
