namespace IndexSim.Tests;

public class LsmTests
{
    private const string Tree = """
        'data': { 'rows': 100000 },
        'workload': { 'mix': { 'put': 1 } },
        'run': { 'mode': 'count', 'warmup': 200000, 'operations': 200000 },
        'engines': [{ 'type': 'lsm-leveled', 'memtableSize': '128KiB', 'fileSize': '64KiB', 'baseLevelSize': '256KiB' }]
        """;

    [Fact]
    public void Ascending_inserts_are_flushed_and_then_only_moved()
    {
        CaseResult result = Sim.Run(Tree, "workload.mix={\"insert\":1}");

        Assert.Null(result["writtenPerOp.compaction"]);
        Assert.InRange(result.Metric("structure.levels"), 4, 5);
    }

    [Fact]
    public void A_smaller_fanout_costs_space_and_levels()
    {
        IReadOnlyList<CaseResult> results = Sim.RunAll(Tree, "sweep.engines.fanout=[3,10]");

        Assert.InRange(results[0].Metric("spaceAmp"), 1.45, 1.7);
        Assert.InRange(results[1].Metric("spaceAmp"), 1.15, 1.3);
        Assert.True(results[0].Metric("structure.levels") > results[1].Metric("structure.levels"));
    }

    [Fact]
    public void Aligned_files_make_compaction_cheaper()
    {
        IReadOnlyList<CaseResult> results = Sim.RunAll(Tree, "sweep.engines.alignFiles=[true,false]");

        Assert.InRange(results[0].Metric("writeAmp") / results[1].Metric("writeAmp"), 0.7, 0.97);
    }

    [Fact]
    public void Tombstones_are_dropped_with_the_rows_they_delete()
    {
        CaseResult result = Sim.Run(Tree, "workload.mix={\"delete\":1}", "run.operations=1M");

        Assert.InRange(result.Metric("databaseSize"), 0, 0.15 * 100_000 * 116);
    }

    [Fact]
    public void Compacting_after_the_load_leaves_one_run()
    {
        CaseResult result = Sim.Run(
            Tree,
            "data.loadOrder=random",
            "data.compactAfterLoad=true",
            "workload.mix={\"get\":1}"
        );

        Assert.Equal(1, result.Metric("structure.runs"));
    }

    [Fact]
    public void Writers_that_outrun_the_device_build_debt_and_stall()
    {
        CaseResult result = Sim.Run(Tree, "run.mode=timed", "devices=hdd");

        Assert.InRange(result.Metric("stallShare"), 0.5, 1);
        Assert.True(result.Metric("debtPeak") > Size.MiB);
        Assert.Equal("disk", result.Phase.Bottleneck);
    }

    [Fact]
    public void Filters_that_outgrow_memory_are_a_result() =>
        Assert.Equal(Status.OutOfMemory, Sim.Run(Tree, "data.rows=1M", "host.memory=1MiB").Phase.Status);
}
