using IndexSim.Models;

namespace IndexSim.Tests;

public class PageVocabularyTests
{
    [Fact]
    public void InnoDb_options_become_settings()
    {
        BTreeSettings engine = Translate(
            "innodb",
            """
            'innodb_buffer_pool_size': '2G', 'innodb_log_file_size': '48M', 'innodb_log_files_in_group': 2,
            'innodb_flush_log_at_trx_commit': 2, 'innodb_flush_method': 'fsync', 'innodb_io_capacity': 2000,
            'innodb_old_blocks_time': 0, 'innodb_change_buffering': 'all', 'innodb_doublewrite': 'OFF',
            'innodb_max_dirty_pages_pct': 75, 'innodb_read_ahead_threshold': 0, 'page_compressed': 1
            """
        );

        Assert.Equal(2L * Size.GiB, engine.CacheSize);
        Assert.Equal(SyncPolicy.Interval, engine.Sync);
        Assert.False(engine.DirectIo);
        Assert.Equal(CachePolicy.Lru, engine.CachePolicy);
        Assert.Equal(96L * Size.MiB, engine.Pages.LogSize);
        Assert.Equal(2000L, engine.Pages.CleanerIops);
        Assert.Equal(0.25, engine.Pages.ChangeBufferShare);
        Assert.False(engine.Pages.Doublewrite);
        Assert.Equal(0.75, engine.Pages.MaxDirtyShare);
        Assert.Equal(0, engine.Pages.ReadAheadPages);
        Assert.Equal(Codec.Zlib, engine.Pages.PageCompression);
    }

    [Theory]
    [InlineData("'shared_buffers': '128MB', 'max_wal_size': '2GB', 'checkpoint_timeout': '15min'")]
    [InlineData("'shared_buffers': 16384, 'max_wal_size': 2048, 'checkpoint_timeout': 900")]
    public void Postgres_sizes_are_binary_and_bare_numbers_have_base_units(string options)
    {
        BTreeSettings engine = Translate("postgres", options);
        Assert.Equal(
            (128L * Size.MiB, 2L * Size.GiB, Duration.FromSeconds(900)),
            (engine.CacheSize, engine.Pages.LogSize, engine.Pages.CheckpointInterval)
        );
    }

    [Theory]
    [InlineData("'synchronous_commit': 'remote_write'", SyncPolicy.Commit)]
    [InlineData("'synchronous_commit': 'off'", SyncPolicy.Interval)]
    [InlineData("'synchronous_commit': 'off', 'fsync': 'off'", SyncPolicy.None)]
    public void Postgres_syncs_commits_unless_told_not_to(string options, SyncPolicy expected) =>
        Assert.Equal(expected, Translate("postgres", options).Sync);

    private static BTreeSettings Translate(string type, string options)
    {
        Study study = Sim.Parse(
            $"'engines': [{{ 'type': '{type}', 'options': {{ {options} }} }}], 'devices': ['nvme-ssd']"
        );
        return (BTreeSettings)Assert.Single(study.Cases).Spec.Engine;
    }
}
