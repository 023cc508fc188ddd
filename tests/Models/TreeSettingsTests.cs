using IndexSim.Models;
using IndexSim.Models.BTrees;
using IndexSim.Models.Lsm;
using IndexSim.Models.Lsm.Leveled;
using IndexSim.Models.Lsm.Tiered;

namespace IndexSim.Tests;

/// <summary>The trees of one store may have settings of their own.</summary>
public class TreeSettingsTests
{
    private const int Rows = 4000;
    private static readonly IndexSpec Spec = new("table", KeySize: 16, ValueSize: 100, LiveRows: () => Rows);

    private readonly Store _store = (Store)
        Sim.Load("'data': { 'loadOrder': 'none' }, 'engines': 'silt', 'run': { 'scale': 1 }").Store;

    [Fact]
    public void Two_LSM_trees_share_threads_and_differ_in_policy_and_filters()
    {
        var small = new LsmSettings
        {
            MemtableSize = 4 * Size.KiB,
            FileSize = 4 * Size.KiB,
            Fanout = 3,
        };
        var shared = new LsmTreeSettings(small, new LeveledCompaction(), new());
        var engine = new LsmEngine(_store, shared);
        LsmTree leveled = engine.Open(Spec, shared);
        LsmTree tiered = engine.Open(Spec, new(small with { BloomBitsPerKey = 0 }, new TieredCompaction(), new()));

        Fill(leveled);
        Fill(tiered);

        Assert.Single(leveled.Policy.Runs, run => run.Level > 0);
        Assert.True(tiered.Policy.Runs.Count(run => run.Level > 0) > 1);
        Assert.All(leveled.Policy.Runs.SelectMany(run => run.Files()), file => Assert.True(file.Sizes.Filter > 0));
        Assert.All(tiered.Policy.Runs.SelectMany(run => run.Files()), file => Assert.Equal(0, file.Sizes.Filter));
    }

    [Fact]
    public void Two_B_trees_share_a_pool_and_differ_in_fill()
    {
        var pool = new BufferPool(_store, new PageSettings { PageSize = 4 * Size.KiB });
        IIndex packed = ClusteredTables.Open(pool, pool.Settings.Layout, Spec, undo: null);
        IIndex loose = ClusteredTables.Open(pool, pool.Settings.Layout with { AppendFill = 0.5 }, Spec, undo: null);

        Fill(packed);
        Fill(loose);

        Sim.Near(1, packed.Describe().Structure["leafFill"], 0.05);
        Sim.Near(0.5, loose.Describe().Structure["leafFill"], 0.05);
    }

    private void Fill(IIndex index)
    {
        for (int row = 0; row < Rows; row++)
        {
            index.Put(Key.At(row), new Entry(Spec.ValueSize, 0));
            _store.Context.Background.Drain();
        }
    }
}
