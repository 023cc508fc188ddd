using IndexSim.Core.Metrics;
using IndexSim.Studies.Accuracy;

namespace IndexSim.Tests;

public sealed class LikelyErrorTests
{
    private const string Gets = """
        'data': { 'rows': 200000 },
        'workload': { 'mix': { 'get': 1 }, 'clients': 4 },
        'engines': 'innodb',
        'devices': { 'type': 'simple', 'latency': '1ms', 'parallelism': 2 },
        'run': { 'scale': 1, 'warmup': 2000, 'operations': 20000 }
        """;

    private static readonly TrackRecord Record = new([
        new("a", "throughput", null, 30, 0.4),
        new("a", "throughput", LimitKind.Device, 20, 0.1),
        new("b", "throughput", null, 30, 0.2),
    ]);

    private static double Error(string metric, params string[] overrides) =>
        Sim.Run(Gets, overrides).Phase.LikelyErrors[metric];

    [Fact]
    public void A_preset_has_its_own_record_for_a_kind_of_limit_or_else_for_all()
    {
        Assert.Equal(0.1, Record.Error("a", Metric.Throughput, LimitKind.Device));
        Assert.Equal(0.4, Record.Error("a", Metric.Throughput, LimitKind.Stalls));
    }

    [Fact]
    public void A_preset_with_no_record_has_the_widest_of_the_others()
    {
        Assert.Equal(0.2, Record.Error("c", Metric.Throughput, LimitKind.Device));
        Assert.Equal(0.4, Record.Error("c", Metric.Throughput, LimitKind.Stalls));
    }

    [Fact]
    public void A_results_error_is_the_records_when_nothing_else_is_in_doubt()
    {
        double recorded = TrackRecord.Bundled.Error("innodb", Metric.Throughput, LimitKind.Device);

        Assert.InRange(recorded, 0.01, 2);
        Sim.Near(recorded, Error("throughput"), 0.02);
    }

    [Fact]
    public void A_run_that_the_cores_limit_is_as_uncertain_as_its_CPU_time()
    {
        double recorded = TrackRecord.Bundled.Error("innodb", Metric.CpuPerOp, null);

        Sim.Near(recorded, Error("throughput", "host.cache=1GiB", "run.warmup=50000"), 0.02);
    }

    [Fact]
    public void A_miniature_adds_its_own_error() =>
        Assert.True(
            Error("spaceAmp", "engines=btree-clustered", "run.scale=4")
                > 0.05 + Error("spaceAmp", "engines=btree-clustered")
        );

    [Theory]
    [InlineData("innodb", null)]
    [InlineData("sqlite", "No real engine has checked the times of sqlite.")]
    [InlineData("myrocks", "only a few counts of myrocks")]
    [InlineData("cassandra", "No real engine has checked the preset cassandra.")]
    [InlineData("lsm-leveled", "A general model stands for no real engine")]
    public void A_result_says_what_no_real_engine_has_checked(string engine, string? words)
    {
        string? said = Sim.Run(Gets, $"engines={engine}", "data.rows=20000").Phase.Unchecked;

        Assert.True(words is null ? said is null : said?.Contains(words), said);
    }

    [Theory]
    [InlineData(0.5, Verdict.Pass)]
    [InlineData(1.05, Verdict.Close)]
    [InlineData(3, Verdict.Fail)]
    public void Sizing_is_close_within_the_likely_error(double shareOfMost, Verdict verdict)
    {
        double rate = shareOfMost * Sim.Run(Gets).Metric("throughput");
        Study study = Sim.Parse(Gets, $"requirements.rate={rate:0}").ForSizing();

        CaseResult result = study.Run(cancellation: TestContext.Current.CancellationToken).Results[0];
        Assert.Equal(verdict, result.Sizing!.Findings[0].Verdict);
    }
}
