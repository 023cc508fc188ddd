namespace IndexSim.Tests;

public class ArrayTests
{
    private const string Raw = """
        'data': { 'rows': 100000, 'valueSize': 4096 },
        'engines': ['raw'],
        'workload': { 'mix': { 'get': 1 }, 'distribution': 'uniform', 'clients': 256 },
        'devices': [{ 'type': 'simple', 'latency': '1ms', 'capacity': '1GiB', 'count': 4 }],
        'run': { 'warmup': 4000, 'operations': 80000 }
        """;

    private const string Puts = "workload.mix={\"put\":1}";

    // Four members serve 4,000 requests a second between them.
    [Theory]
    [InlineData("0", 4, 4000, 4000)]
    [InlineData("1", 1, 4000, 1000)]
    [InlineData("10", 2, 4000, 2000)]
    [InlineData("raid5", 3, 4000, 1000)]
    public void An_array_pays_its_write_penalty_at_any_scale(string raid, int gibibytes, double reads, double writes)
    {
        foreach (string scale in new[] { "run.scale=1", "run.scale=4" })
        {
            CaseResult read = Sim.Run(Raw, $"devices.raid={raid}", scale);
            Assert.Equal(gibibytes * Size.GiB, read.Metric("capacity"));
            Sim.Near(reads, read.Metric("throughput"), 0.04);
            Sim.Near(writes, Sim.Run(Raw, $"devices.raid={raid}", scale, Puts).Metric("throughput"), 0.04);
        }
    }

    [Theory]
    [InlineData(4096, 0.002)]
    [InlineData(12288, 0.001)]
    public void Only_a_partial_stripe_is_read_before_it_is_written(int size, double latency)
    {
        CaseResult result = Sim.Run(
            Raw,
            Puts,
            "devices.raid=5",
            "devices.stripeSize=4KiB",
            $"data.valueSize={size}",
            "workload.clients=1"
        );

        Sim.Near(latency, result.Metric("latencyMean"), 0.001);
    }

    [Theory]
    [InlineData(0, 1)]
    [InlineData(10, 2)]
    [InlineData(5, 2)]
    public void Endurance_counts_what_reaches_the_members(int raid, int copies)
    {
        CaseResult result = Sim.Run(
            Raw,
            Puts,
            "workload.rate=1000",
            $$"""devices={"type":"sata-ssd","capacity":"1GB","dwpd":1,"count":4,"raid":{{raid}}}"""
        );
        double perDay = copies * 1000 * 4096 * 86_400.0;

        Sim.Near(perDay / 1e12, result.Metric("endurance.terabytesPerDay"), 0.02);
        Sim.Near(perDay / 4e9, result.Metric("endurance.driveWritesPerDay"), 0.02);
        Sim.Near(5 * 4e9 / perDay, result.Metric("lifeYears"), 0.02);
    }

    [Fact]
    public void Too_few_members_are_refused()
    {
        var error = Assert.Throws<InputException>(() => Sim.Parse(Raw, "devices.raid=5", "devices.count=2"));

        Assert.Contains("count of 3 or more", error.Message, StringComparison.Ordinal);
    }

    [Fact]
    public void Large_requests_make_bandwidth_the_limit_of_gp3()
    {
        StudyResult study = Study.Load("gp3-bandwidth").Run(cancellation: TestContext.Current.CancellationToken);
        CaseResult result = Assert.Single(study.Results);

        Assert.Equal("bandwidth", result.Phase.Bottleneck);
        Sim.Near(300e6 / (93 * 1024), result.Metric("throughput"), 0.01);
    }

    [Fact]
    public void Two_volumes_cost_twice_the_rent_of_one()
    {
        Study study = Sim.Parse(
            Raw,
            """devices={"type":"ebs-gp3","capacity":"100GiB","iops":4000,"throughput":"225MiB/s","count":2}"""
        );

        Sim.Near(2 * 12 * (8 + 5 + 4), study.Cases[0].Spec.DeviceCost(Duration.FromSeconds(365 * 86_400))!.Value, 1e-9);
    }

    [Fact]
    public void Commits_wait_for_the_log_device()
    {
        CaseResult result = Sim.Run(
            """
            'data': { 'rows': 20000 },
            'workload': { 'mix': { 'put': 1 }, 'clients': 1 },
            'engines': [{ 'type': 'lsm-leveled', 'sync': 'commit' }],
            'devices': [{ 'type': 'nvme-ssd', 'logDevice': { 'type': 'simple', 'latency': '5ms' } }],
            'run': { 'warmup': 0, 'operations': 2000 }
            """
        );

        // A write and a flush.
        Sim.Near(0.010, result.Metric("latencyMean"), 0.02);
        Assert.Equal("logDevice", result.Phase.Bottleneck);
        Assert.Equal(0, result.Metric("endurance.terabytesPerDay"));
    }

    [Fact]
    public void A_resolved_scenario_does_not_need_its_device_file()
    {
        using var shell = new Shell();
        string drive = shell.Write("mine.json", Sim.Json("'type': 'simple', 'latency': '2ms'"));
        string scenario = shell.Scenario("'devices': [{ 'type': 'mine.json', 'count': 2, 'logDevice': 'mine.json' }]");
        Study[] studies = [Study.Load(scenario), Study.Load(scenario, ["sweep.devices.type=[\"mine.json\"]"])];
        File.Delete(drive);

        foreach (Study study in studies)
        {
            Case again = Study.Parse(study.Resolved().ToJsonString()).Cases[0];
            Assert.Equal(("mine", study.Cases[0].Spec.Device), (again.Device, again.Spec.Device));
        }
    }

    [Theory]
    [InlineData("'type': 'simple',\n'latency': 'soon'", "mine.json:2")]
    [InlineData("'type': 'mine.json'", "name itself")]
    public void A_mistake_in_a_device_file_is_reported(string body, string message)
    {
        using var shell = new Shell();
        shell.Write("mine.json", Sim.Json(body));

        var error = Assert.Throws<InputException>(() => Study.Load(shell.Scenario(""), ["devices=mine.json"]));

        Assert.Contains(message, error.Message, StringComparison.Ordinal);
    }
}
