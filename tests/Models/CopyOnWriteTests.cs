using IndexSim.Models;
using IndexSim.Models.Miniatures;
using IndexSim.Models.Shared.Checkpointing;

namespace IndexSim.Tests;

public class CopyOnWriteTests
{
    // A row takes 128 B, so 31 fit in a leaf of 4 KiB: 1,000 leaves under 7 inner pages and a root.
    private const string Rows = """
        'data': { 'rows': 31000, 'keySize': 16, 'valueSize': 106 },
        'workload': { 'mix': { 'update': 1 } },
        'host': { 'cache': '16MiB' },
        'run': { 'mode': 'count', 'scale': 1, 'warmup': 10000, 'operations': 20000 }
        """;

    [Fact]
    public void A_commit_writes_the_path_to_the_root_and_reuses_the_old_one()
    {
        CaseResult result = Run("'wal': false, 'checkpointAtCommit': true");

        Assert.Equal((3, 1000), (result.Metric("structure.height"), result.Metric("structure.leafPages")));
        Assert.Equal(3, result.Metric("pageWritesPerOp"));
        Assert.Equal(4 * 4096, result.Metric("bytesWrittenPerOp"));
        Sim.Near(1009 * 4096, result.Metric("diskSize"), 0.01);
    }

    [Fact]
    public void Dirty_leaves_are_held_at_their_target_and_the_last_checkpoint_keeps_its_blocks()
    {
        // A sixteenth of the cache is 260 leaves, and an update of one of those writes nothing.
        CaseResult result = Run("'wal': false, 'dirtyTarget': 0.0625");

        Sim.Near(0.74, result.Metric("pageWritesPerOp"), 0.02);
        Sim.Near(2 * 1000 * 4096, result.Metric("databaseSize"), 0.01);
        Assert.Equal(0, result.Metric("readsPerOp"), 0.001);
    }

    [Fact]
    public void Past_the_trigger_clients_write_leaves_and_drop_them()
    {
        CaseResult result = Run(
            "'wal': false, 'dirtyTarget': 0.01, 'dirtyTrigger': 0.0625, 'evictionSleep': '60s', 'dropWhenBehind': true"
        );

        Sim.Near(0.74, result.Metric("pageWritesPerOp"), 0.02);
        Sim.Near(0.74, result.Metric("readsPerOp"), 0.02);
    }

    [Fact]
    public void The_log_sets_how_often_a_checkpoint_writes_the_dirty_pages()
    {
        // An update logs 146 B, so 1,000 come between checkpoints. They reach 1 - 1/e of the leaves and all 8 inner
        // pages.
        CaseResult result = Run("'logSize': 146000");

        Sim.Near(0.632 + 0.008, result.Metric("pageWritesPerOp"), 0.02);
        Assert.InRange(result.Metric("databaseSize"), 1009 * 4096, 1010 * 4096);
    }

    [Fact]
    public void A_timer_takes_checkpoints()
    {
        CaseResult result = Run("'wal': false, 'checkpointInterval': '1s'", "run.mode=timed", "workload.rate=1000");

        Sim.Near(0.632 + 0.008, result.Metric("pageWritesPerOp"), 0.08);
    }

    [Theory]
    [InlineData("data.compressesTo=0.5")]
    [InlineData("data.codecs.zstd=0.5")]
    public void A_compressed_leaf_is_rounded_up_to_the_allocation_unit(string share)
    {
        // 64 + 31 x (22 + 53) is 2,389 B.
        CaseResult result = Run("'wal': false, 'dirtyTarget': 0, 'allocationSize': 512, 'compression': 'zstd'", share);

        Assert.Equal(2560, result.Metric("bytesWrittenPerOp"));
    }

    [Theory]
    [InlineData("16MiB", 0.99, 1)]
    [InlineData("1MiB", 0.65, 0.75)]
    public void A_random_load_is_packed_only_if_it_fits_in_the_cache(string cache, double least, double most)
    {
        CaseResult result = Run("'packCachedLoad': true", "data.loadOrder=random", $"host.cache={cache}");

        Assert.InRange(1000 / result.Metric("structure.leafPages"), least, most);
    }

    [Fact]
    public void Free_space_takes_the_best_fit_and_joins_neighbours()
    {
        var space = new FreeSpace();
        Assert.Equal([0, 3, 4, 6], [space.Take(3), space.Take(1), space.Take(2), space.Take(1)]);
        space.Give(0, 3);
        space.Give(4, 2);
        Assert.Equal(4, space.Take(2));

        space.Give(4, 2);
        space.Give(3, 1);
        Assert.Equal((0, 7, 0), (space.Take(6), space.Length, space.FreeUnits));
    }

    [Fact]
    public void WiredTiger_options_become_settings()
    {
        Study study = Sim.Parse(
            """
            'engines': [{ 'type': 'wiredtiger', 'options': {
              'cache_size': '1GB', 'leaf_page_max': '16KB', 'split_pct': 75, 'eviction_dirty_target': 10,
              'block_compressor': 'snappy', 'checkpoint': '(wait=60,log_size=2GB)', 'log': '(enabled)',
              'transaction_sync': '(enabled=true,method=fsync)' } }]
            """
        );
        var settings = (CopyOnWriteSettings)Assert.Single(study.Cases).Spec.Engine;

        Assert.Equal(
            (Size.GiB, 16384, 0.75, 0.1),
            (settings.CacheSize, settings.PageSize, settings.AppendFill, settings.DirtyTarget)
        );
        Assert.Equal((Duration.FromSeconds(60), 2 * Size.GiB), (settings.CheckpointInterval, settings.LogSize));
        Assert.Equal((Codec.Snappy, true, SyncPolicy.Commit), (settings.Compression, settings.Wal, settings.Sync));
    }

    private static CaseResult Run(string engine, params string[] overrides) =>
        Sim.Run($"{Rows}, 'engines': [{{ 'type': 'btree-cow', 'pageSize': 4096, {engine} }}]", overrides);
}
