namespace IndexSim.Tests;

/// <summary>The signature of each kind of LSM.</summary>
public class LsmFamilyTests
{
    private const string Overwrites = """
        'data': { 'rows': 60000, 'loadOrder': 'random' },
        'devices': 'simple',
        'run': { 'mode': 'count', 'scale': 1, 'warmup': 180000, 'operations': 360000 }
        """;

    private const string Small = "'memtableSize': '16KiB', 'fileSize': '32KiB', 'baseLevelSize': '64KiB', 'fanout': 5";

    // A middle component is half full on average, so of two merges the first costs half.
    [Theory]
    [InlineData(2, false, 1)]
    [InlineData(3, false, 0.75)]
    [InlineData(2, true, 0.5)]
    public void A_rolling_merge_costs_what_O_Neil_says_and_half_if_it_waits_for_a_full_source(
        int components,
        bool snowshovel,
        double share
    )
    {
        string memtableSize = components == 2 ? "128KiB" : "16KiB";
        string waits = snowshovel ? "true" : "false";
        Study study = Sim.Parse(
            $$"""
            'data': { 'rows': 100000, 'valueSize': 48, 'loadOrder': 'random' },
            'workload': { 'mix': { 'put': 9, 'get': 1 } },
            'devices': 'simple',
            'engines': {
              'type': 'lsm-rolling', 'memtableSize': '{{memtableSize}}', 'blockSize': '16KiB',
              'components': {{components}}, 'snowshovel': {{waits}}
            },
            'run': { 'mode': 'count', 'scale': 1, 'warmup': 20000, 'operations': 40000 }
            """
        );
        IEnumerable<Formula> formulas = Explainer.Run(study, new RunOptions())[0].Formulas;
        Formula cost = formulas.Single(formula => formula.Topic.StartsWith("Insert, random", StringComparison.Ordinal));

        Sim.Near(cost.Value * share, cost.Simulated!.Value, 0.15);
    }

    [Fact]
    public void Size_tiering_writes_less_than_leveling_and_peaks_higher()
    {
        IReadOnlyList<CaseResult> both = Sim.RunAll(
            $$"""
            {{Overwrites}},
            'workload': { 'mix': { 'put': 1 } },
            'engines': [
              { 'type': 'cassandra', {{Small}}, 'minRunSize': '12KiB' },
              { 'type': 'lsm-leveled', {{Small}} }
            ]
            """
        );

        Assert.True(both[0].Metric("writeAmp") < 0.6 * both[1].Metric("writeAmp"));
        Assert.True(both[0].Metric("spaceAmpPeak") > 2 * both[1].Metric("spaceAmpPeak"));
    }

    [Fact]
    public void Lazy_leveling_lies_between_leveling_and_tiering()
    {
        IReadOnlyList<CaseResult> results = Sim.RunAll(
            $$"""
            {{Overwrites}},
            'workload': { 'mix': { 'put': 1 } },
            'engines': [
              { 'type': 'lsm-lazy', 'name': 'leveled', {{Small}}, 'runsPerLevel': 1 },
              { 'type': 'lsm-lazy', {{Small}} },
              { 'type': 'lsm-lazy', 'name': 'tiered', {{Small}}, 'runsInLastLevel': 5 }
            ]
            """
        );
        double[] written = [.. results.Select(result => result.Metric("writeAmp"))];
        double[] space = [.. results.Select(result => result.Metric("spaceAmp"))];

        Assert.True(written[0] > 1.15 * written[1] && written[1] > 1.15 * written[2], string.Join(' ', written));
        Sim.Near(space[0], space[1], 0.05);
        Assert.True(space[2] > 1.1 * space[1], string.Join(' ', space));
    }

    [Theory]
    [InlineData("lsm-leveled")]
    [InlineData("lsm-lazy")]
    public void Monkey_wastes_fewer_reads_with_no_more_filter_memory(string engine)
    {
        IReadOnlyList<CaseResult> both = Sim.RunAll(
            $$"""
            {{Overwrites}},
            'workload': { 'mix': { 'put': 4, 'getAbsent': 1 } },
            'host': { 'cache': '8KiB' },
            'engines': { 'type': '{{engine}}', {{Small}}, 'bloomBitsPerKey': 5 },
            'sweep': { 'engines.monkey': [false, true] }
            """
        );

        // The budget is shared out for full levels, so tiers that are partly empty use less of it.
        double leastMemory = engine == "lsm-lazy" ? 0.5 : 0.9;
        Assert.InRange(both[1].Metric("memory.filters") / both[0].Metric("memory.filters"), leastMemory, 1.1);

        const string WastedReads = "operations.getAbsent.readsPerOp";
        Assert.True(both[1].Metric(WastedReads) < 0.6 * both[0].Metric(WastedReads));
    }
}
