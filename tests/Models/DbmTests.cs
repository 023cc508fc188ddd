using IndexSim.Models;
using IndexSim.Models.Hashing.Gdbm;

namespace IndexSim.Tests;

/// <summary>The mechanisms of Berkeley DB and GNU dbm, against figures worked out by hand.</summary>
public class DbmTests
{
    private const string Gets = """
        'data': { 'rows': 20000, 'loadOrder': 'random' }, 'host': { 'cache': '16KiB' },
        'workload': { 'mix': { 'get': 1 } }, 'run': { 'mode': 'count', 'scale': 1, 'warmup': 5000, 'operations': 10000 }
        """;

    private const string BerkeleyDb = Gets + ", 'engines': [{ 'type': 'berkeleydb-hash' }]";
    private const string Gdbm = Gets + ", 'engines': [{ 'type': 'gdbm' }]";

    [Theory]
    [InlineData(1025, 1)]
    [InlineData(4070, 1)]
    [InlineData(4071, 2)]
    public void Berkeley_db_gives_a_large_value_pages_of_its_own(int valueSize, int pages) =>
        Assert.Equal(20000 * pages, Sim.Run(BerkeleyDb, $"data.valueSize={valueSize}").Metric("structure.heapPages"));

    [Fact]
    public void Berkeley_db_makes_a_small_cache_a_quarter_larger()
    {
        double Reads(params string[] overrides) => Sim.Run(BerkeleyDb, overrides).Metric("readsPerOp");
        Assert.Equal(Reads("host.cache=1280KiB", "engines.smallCacheBonus=0"), Reads("host.cache=1MiB"));
    }

    [Fact]
    public void A_fill_factor_splits_buckets_before_their_pages_are_full()
    {
        CaseResult result = Sim.Run(BerkeleyDb, "engines.options.h_ffactor=10");

        Assert.Equal(0, result.Metric("structure.overflowPages"));
        Assert.InRange(20000 / result.Metric("structure.buckets"), 5, 10);
    }

    [Theory]
    [InlineData(50)]
    [InlineData(2000)]
    public void A_gdbm_bucket_has_166_slots_whatever_the_size_of_a_row(int valueSize)
    {
        // 256 buckets have 117 rows each, which is too few to split, and 128 would have had too many.
        CaseResult result = Sim.Run(Gdbm, "data.rows=30000", $"data.valueSize={valueSize}");

        Assert.Equal(256, result.Metric("structure.buckets"));
        Sim.Near(30000.0 / 256 / 166, result.Metric("structure.leafFill"), 1e-9);
    }

    [Fact]
    public void A_gdbm_get_reads_its_record_and_its_bucket_if_that_is_not_cached()
    {
        // The 48 buckets that were asked for become 64.
        CaseResult result = Sim.Run(Gdbm, "data.rows=30000", "host.cache=192KiB");
        Sim.Near(1 + (1 - (64.0 / 256)), result.Metric("readsPerOp"), 0.01);
    }

    [Fact]
    public void Gdbm_loses_the_remainder_of_each_block()
    {
        // Two records of 1,516 B fit in a block.
        Sim.Near(4096 / (2 * 1516.0), Sim.Run(Gdbm, "data.valueSize=1500").Metric("spaceAmp"), 0.04);
    }

    [Fact]
    public void A_gdbm_put_writes_its_record_and_its_bucket_at_once()
    {
        CaseResult result = Sim.Run(Gdbm, "workload.mix={ \"put\": 1 }", "host.cache=64MiB");
        Assert.Equal(1, result.Metric("pageWritesPerOp"));
        Sim.Near((4096 + 116) / 116.0, result.Metric("writeAmp"), 0.001);
    }

    [Fact]
    public void A_miniature_of_gdbm_agrees_with_the_whole_file()
    {
        CaseResult At(int scale) => Sim.Run(Gdbm, "data.rows=500000", "host.cache=4MiB", $"run.scale={scale}");
        CaseResult full = At(1);
        CaseResult miniature = At(4);

        Sim.Near(full.Metric("spaceAmp"), miniature.Metric("spaceAmp"), 0.02);
        Sim.Near(full.Metric("readsPerOp"), miniature.Metric("readsPerOp"), 0.02);
    }

    [Fact]
    public void Gdbm_options_become_settings()
    {
        var engine = (GdbmSettings)Translate(
            "gdbm",
            "'block_size': 6000, 'GDBM_SETCACHESIZE': 100, 'GDBM_SYNC': true, 'GDBM_SETCOALESCEBLKS': true"
        );

        Assert.Equal((8192, 100 * 8192L), (engine.BlockSize, engine.CacheSize));
        Assert.Equal((SyncPolicy.Commit, true), (engine.Sync, engine.CoalesceFreeSpace));
    }

    [Fact]
    public void Berkeley_db_options_become_settings()
    {
        var engine = (LinearHashSettings)Translate(
            "berkeleydb-hash",
            "'set_pagesize': 8192, 'cachesize': '1G', 'h_ffactor': 40, 'DB_TXN_NOSYNC': true"
        );

        Assert.Equal((8192, Size.GiB, 40), (engine.Pages.PageSize, engine.CacheSize, engine.SplitRows));
        Assert.Equal(SyncPolicy.None, engine.Sync);
    }

    private static EngineSettings Translate(string type, string options)
    {
        Study study = Sim.Parse($"'engines': [{{ 'type': '{type}', 'options': {{ {options} }} }}], 'devices': ['hdd']");
        return Assert.Single(study.Cases).Spec.Engine;
    }
}
