using IndexSim.Host;
using IndexSim.Host.Running;
using IndexSim.Host.Warming;
using IndexSim.Models.Lsm;

namespace IndexSim.Tests;

public class WarmUpTests
{
    private const string Leveled = """
        'data': { 'rows': '410M', 'valueSize': 100 }, 'workload': { 'mix': { 'put': 1 } }, 'devices': 'simple',
        'engines': 'lsm-leveled', 'run': { 'mode': 'count', 'scale': 1024 }
        """;

    [Fact]
    public void An_engine_that_needs_no_ageing_still_ages_a_full_drive()
    {
        CaseResult result = Sim.Run(
            """
            'data': { 'rows': 40000, 'valueSize': 1000 }, 'host': { 'cache': '1MiB' }, 'engines': 'gdbm',
            'devices': { 'type': 'nvme-ssd', 'capacity': '64MiB', 'eraseBlockSize': '256KiB' },
            'run': { 'mode': 'count', 'scale': 1, 'operations': 2000 }
            """
        );

        Assert.True(result.Metric("flashAmp") > 1.1);
    }

    [Fact]
    public void A_leveled_tree_that_stops_ageing_early_has_the_figures_of_one_that_goes_on()
    {
        CaseResult early = Sim.Run(Leveled);
        CaseResult whole = Sim.Run(Leveled, "run.warmup=820M");

        Assert.InRange(OverwritesToAge(), 0.5, 1);
        Sim.Near(whole.Metric("writeAmp"), early.Metric("writeAmp"), 0.01);
        Sim.Near(whole.Metric("spaceAmp"), early.Metric("spaceAmp"), 0.001);
    }

    [Fact]
    public void A_tree_whose_levels_are_still_filling_is_aged_in_full() =>
        Assert.InRange(OverwritesToAge("engines.dynamicLevels=false"), 2, 4);

    [Theory]
    [InlineData(new[] { 5.0, 9, 10, 10 }, true)]
    [InlineData(new[] { 10.0, 10, 10 }, false)]
    [InlineData(new[] { 5.0, 6, 7, 8, 9, 10, 10, 10 }, false)]
    [InlineData(new[] { 5.0, 6, 7, 8, 9, 10, 10, 10, 10, 10 }, true)]
    public void A_plateau_has_to_last_as_long_as_the_climb(double[] written, bool isReached)
    {
        var plateau = new Plateau();
        Array.ForEach(written, bytes => plateau.Add(new AgeingCost(Writes: 1, bytes, SpaceSum: 1)));
        Assert.Equal(isReached, plateau.IsReached);
    }

    [Theory]
    [InlineData("count", true)]
    [InlineData("timed", false)]
    public void Untimed_gets_set_off_compactions_only_in_count_mode(string mode, bool compacts)
    {
        Machine machine = Sim.Load(
            $$"""
            'data': { 'rows': 20000, 'loadOrder': 'random' }, 'workload': { 'mix': { 'get': 1 } },
            'engines': { 'type': 'leveldb', 'memtableSize': '64KiB', 'fileSize': '32KiB', 'baseLevelSize': '128KiB' },
            'run': { 'mode': '{{mode}}', 'scale': 1 }
            """
        );
        var phase = new PhaseState(machine, machine.Spec.Phases[0], 0);
        phase.ClearTallies();

        new CountRunner(machine).Run(phase, 10_000);

        Assert.Equal(compacts, phase.Total()[Cause.Compaction] > 0);
    }

    [Fact]
    public void Untimed_GC_of_a_value_log_lets_its_index_flush()
    {
        double Comparisons(string segment) =>
            Sim.Run(
                    $$"""
                    'data': { 'rows': 20000 }, 'workload': { 'mix': { 'put': 1 } }, 'run': { 'mode': 'count' },
                    'engines': { 'type': 'wisckey', 'memtableSize': '4KiB', 'segmentSize': '{{segment}}' }
                    """
                )
                .Metric("backgroundComparisonsPerOp");

        // Each probe would otherwise search all the memtables that a large segment's copies have filled.
        Sim.Near(Comparisons("32KiB"), Comparisons("512KiB"), 0.25);
    }

    [Theory]
    [InlineData("leveldb", "4B", 256)]
    [InlineData("leveldb", "8B", 1024)]
    [InlineData("wisckey", "8B", 2048)]
    [InlineData("lsm-leveled", "8B", 1024)]
    [InlineData("lsm-leveled", "80B", 8192)]
    public void Only_a_tree_of_small_files_goes_past_the_coarsest_scale(string engine, string rows, long scale)
    {
        Study study = Sim.Parse($"'data': {{ 'rows': '{rows}', 'valueSize': 112 }}, 'engines': '{engine}'");
        Assert.Equal(scale, study.Cases[0].Spec.Scale.Factor);
    }

    private static double OverwritesToAge(params string[] overrides)
    {
        Machine machine = Sim.Load(Leveled, overrides);
        var tree = (LsmTree)machine.Dataset.Indexes[0];
        new Ageing(machine, new PhaseState(machine, machine.Spec.Phases[0], 0)).Run();
        return (tree.Costs.Puts / machine.Rows) - 1;
    }
}
