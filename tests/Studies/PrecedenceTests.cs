using IndexSim.Models;

namespace IndexSim.Tests;

/// <summary>Nothing in a scenario undoes <c>--set</c>, and the resolved scenario keeps what it did.</summary>
public class PrecedenceTests
{
    private const string TwoTrees = "'engines': ['lsm-leveled', 'lsm-tiered'], 'sweep': { 'engines.fanout': [2, 4] }";

    [Fact]
    public void The_lesson_on_fanout_runs_only_the_fanout_that_is_set() =>
        AssertAlsoWhenResolved([8.0, 8], Study.Load("fanout", ["engines.fanout=8"]), Fanout);

    [Theory]
    [InlineData("engines.fanout=8", new[] { 8.0, 8 })]
    [InlineData("Engines.Fanout=8", new[] { 8.0, 8 })]
    [InlineData("engines[0].fanout=8", new[] { 8.0, 2, 8, 4 })]
    [InlineData("engines.lsm-tiered.fanout=8", new[] { 2.0, 8, 4, 8 })]
    [InlineData("engines={\"type\":\"rocksdb\",\"fanout\":8}", new[] { 8.0 })]
    [InlineData("engines=rocksdb", new[] { 2.0, 4 })]
    [InlineData("engines.blockSize=8KiB", new[] { 2.0, 2, 4, 4 })]
    public void A_sweep_goes_on_only_where_nothing_was_set(string assignment, double[] fanouts) =>
        AssertAlsoWhenResolved(fanouts, Sim.Parse(TwoTrees, assignment), Fanout);

    [Fact]
    public void The_other_axes_stay()
    {
        Study study = Sim.Parse(
            "'engines': 'rocksdb', 'sweep': { 'host.cores': [1, 2], 'data.rows': [10, 20] }",
            "host.cores=4"
        );

        AssertAlsoWhenResolved([(4, 10L), (4, 20L)], study, one => (one.Spec.Host.Cores, one.Spec.Data.Rows));
    }

    [Fact]
    public void A_key_outlives_a_sweep_of_its_whole_section()
    {
        Study study = Sim.Parse(
            "'engines': 'raw', 'sweep': { 'workload': ['ycsb-a', 'ycsb-b'] }",
            "workload.clients=3"
        );

        AssertAlsoWhenResolved([3, 3], study, one => one.Spec.Phases[0].Workload.Clients);
    }

    [Fact]
    public void A_key_reaches_those_of_the_swept_engines_that_have_it()
    {
        Study study = Sim.Parse("'sweep': { 'engines': ['innodb', 'rocksdb'] }", "engines.fanout=8");

        AssertAlsoWhenResolved([null, 8.0], study, one => (one.Spec.Engine as LsmEngineSettings)?.Lsm.Fanout);
    }

    [Fact]
    public void A_duration_replaces_a_sweep_of_operations()
    {
        Study study = Sim.Parse("'engines': 'raw', 'sweep': { 'run.operations': [10, 20] }", "run.duration=2s");

        AssertAlsoWhenResolved([2.0], study, one => one.Spec.Phases[0].Duration!.Value.Seconds);
    }

    [Fact]
    public void A_later_sweep_of_the_same_key_on_the_command_line_runs() =>
        AssertAlsoWhenResolved(
            [3.0, 3, 5, 5],
            Sim.Parse(TwoTrees, "engines.fanout=8", "sweep.engines.fanout=[3,5]"),
            Fanout
        );

    [Theory]
    [InlineData("'options': { 'max_bytes_for_level_multiplier': 4 }", "engines.fanout=8")]
    [InlineData("'fanout': 4", "engines.options.max_bytes_for_level_multiplier=8")]
    public void It_wins_whether_it_names_the_option_or_the_setting(string written, string assignment) =>
        AssertAlsoWhenResolved([8.0], Sim.Parse($"'engines': {{ 'type': 'rocksdb', {written} }}", assignment), Fanout);

    [Fact]
    public void An_option_wins_over_that_of_a_column_family()
    {
        Study study = Sim.Parse(
            "'engines': { 'type': 'myrocks', "
                + "'options': { 'rocksdb_default_cf_options': 'max_bytes_for_level_multiplier=4' } }",
            "engines.options.max_bytes_for_level_multiplier=8"
        );

        AssertAlsoWhenResolved([8.0], study, Fanout);
    }

    private static double Fanout(Case one) => ((LsmEngineSettings)one.Spec.Engine).Lsm.Fanout;

    private static void AssertAlsoWhenResolved<T>(T[] expected, Study study, Func<Case, T> value)
    {
        Assert.Equal(expected, study.Cases.Select(value));
        Assert.Equal(expected, Study.Parse(study.Resolved().ToJsonString()).Cases.Select(value));
    }
}
