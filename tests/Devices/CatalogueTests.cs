namespace IndexSim.Tests;

public class CatalogueTests
{
    private const string Writes = """
        'data': { 'rows': 50000, 'valueSize': 4096 },
        'engines': ['raw'],
        'workload': { 'mix': { 'put': 1 }, 'clients': 1 },
        'devices': [{ 'type': 'nvme-ssd', 'capacity': 204800000 }],
        'run': { 'operations': 50000 }
        """;

    public static TheoryData<string> Drives =>
        [
            .. new Registry()
                .Components.Where(part => part.Kind == ComponentKind.Device && part.Model is not null)
                .Select(part => part.Name),
        ];

    [Theory]
    [MemberData(nameof(Drives))]
    public void A_catalogue_drive_is_within_a_tenth_of_its_datasheet(string name) => AssertMeetsDatasheet($"'{name}'");

    [Theory]
    [InlineData(1)]
    [InlineData(2)]
    [InlineData(3)]
    [InlineData(4)]
    public void So_is_a_drive_with_a_random_datasheet(int seed)
    {
        var random = new RandomStream(seed, "datasheet");
        long Between(double low, double high) => (long)(low * Math.Pow(high / low, random.NextShare()));
        long readRate = Between(1e9, 14e9);
        long writeRate = Between(0.2 * readRate, readRate);
        long gigabytes = Between(400, 16000);
        long readLatency = Between(50, 120);
        long writeLatency = Between(10, 40);
        long readIops = Between(0.3 * readRate, readRate) / 4096;
        long writeIops = Between(0.08 * writeRate, 0.6 * writeRate) / 4096;

        AssertMeetsDatasheet(
            $$"""
            { 'type': 'nvme-ssd', 'capacity': '{{gigabytes}}GB',
              'readLatency': '{{readLatency}}us', 'writeLatency': '{{writeLatency}}us',
              'sequentialRead': {{readRate}}, 'randomReadIops': {{readIops}},
              'sequentialWrite': {{writeRate}}, 'randomWriteIops': {{writeIops}} }
            """
        );
    }

    [Theory]
    [InlineData("'type': 'sata-ssd', 'sequentialRead': '3GB/s'", "Is this an nvme-ssd?")]
    [InlineData(
        "'type': 'nvme-ssd', 'sequentialRead': '1GB/s', 'randomReadIops': '1M'",
        "more than the sequentialRead"
    )]
    [InlineData("'type': 'sata-ssd', 'readLatency': '1ms', 'randomReadIops': '90k'", "in flight")]
    [InlineData("'type': 'nvme-ssd', 'readLatency': '50us', 'randomReadIops': 580", "One read at a time")]
    [InlineData("'type': 'hdd', 'randomReadIops': 5000", "no distance to seek")]
    public void Figures_that_cannot_all_be_true_are_refused(string device, string reason)
    {
        var error = Assert.Throws<InputException>(() => Sim.Parse($"'devices': {{ {device} }}"));

        Assert.Contains(reason, Assert.Single(error.Problems).Message);
    }

    [Fact]
    public void An_unusual_figure_gets_a_note_and_a_missing_one_follows_the_rest()
    {
        Study study = Sim.Parse("'devices': { 'type': 'nvme-ssd', 'readLatency': '20us', 'sequentialRead': '1GB/s' }");

        Assert.Contains("sequential latency", Assert.Single(study.Cases[0].Warnings));
    }

    [Theory]
    [InlineData(true, 25e-6)]
    [InlineData(false, 3015e-6)]
    public void A_flush_is_cheap_only_with_power_loss_protection(bool isProtected, double latency)
    {
        CaseResult result = Sim.Run(
            Writes,
            "engines.flushCommits=true",
            $"devices.powerLossProtection={isProtected}",
            "run.warmup=0",
            "run.operations=1000"
        );

        Sim.Near(latency, result.Metric("latencyMean"), 0.02);
    }

    [Fact]
    public void Without_suspend_a_read_waits_for_whole_programs()
    {
        IReadOnlyList<CaseResult> results = Sim.RunAll(
            Writes,
            "workload={\"mix\":{\"get\":1,\"put\":1},\"clients\":256,\"rate\":100000}",
            "sweep.devices.suspend=[true,false]"
        );

        double withSuspend = results[0].Metric("operations.get.latencyP99");
        double without = results[1].Metric("operations.get.latencyP99");
        Assert.InRange(without / withSuspend, 4, 30);
    }

    [Fact]
    public void A_small_write_rewrites_its_whole_indirection_unit()
    {
        CaseResult result = Sim.Run(Writes, "devices.capacity=20GB", "devices.indirectionUnit=16KiB", "run.warmup=0");

        Sim.Near(4, result.Metric("flashAmp"), 0.02);
    }

    [Fact]
    public void A_separate_frontier_helps_when_some_data_is_cold()
    {
        IReadOnlyList<CaseResult> results = Sim.RunAll(
            Writes,
            "workload.distribution=zipfian",
            "run.mode=count",
            "sweep.devices.separateGcFrontier=[false,true]"
        );

        Assert.InRange(results[1].Metric("flashAmp") / results[0].Metric("flashAmp"), 0.2, 0.9);
    }

    [Fact]
    public void Without_TRIM_deleted_files_are_copied_too()
    {
        IReadOnlyList<CaseResult> results = Sim.RunAll(
            """
            'data': { 'rows': 100000 },
            'workload': { 'mix': { 'put': 1 } },
            'sweep': { 'devices.trim': [true, false] },
            'engines': { 'type': 'lsm-tiered', 'memtableSize': '256KiB', 'fileSize': '256KiB', 'wal': false },
            'devices': { 'type': 'nvme-ssd', 'capacity': '72MB', 'eraseBlockSize': '2MiB' },
            'run': { 'mode': 'count', 'warmup': '1M', 'operations': '1M' }
            """
        );

        Assert.True(results[1].Metric("flashAmp") > results[0].Metric("flashAmp"));
    }

    // A 1 TiB drive of 3,000 cycles, whatever its rating.
    [Fact]
    public void The_wear_of_the_NAND_counts_what_GC_programs()
    {
        CaseResult result = Sim.Run(
            Writes,
            "data.rows=234M",
            "devices=crucial-m500",
            "workload.rate=1000",
            "run.operations=50M",
            "run.scale=2048"
        );

        double writtenPerYear = 1000.0 * 4096 * 365 * 86_400;
        double programmedPerYear = 1000 * 4096 * result.Metric("flashAmp") * 365 * 86_400;
        Sim.Near(3000.0 * Size.TiB / programmedPerYear, result.Metric("endurance.nandLifeYears"), 0.03);
        Sim.Near(72e12 / writtenPerYear, result.Metric("lifeYears"), 0.03);
    }

    private static void AssertMeetsDatasheet(string device)
    {
        var bench = new DeviceBench(Sim.Parse($"'devices': {device}"), new Registry());
        DeviceReport report = bench.Run(jobs: 1, ratingsOnly: true);
        var rated = report.Ratings.Where(test => test.Rating.Value is not null).ToList();

        Assert.True(rated.Count >= 3);
        Assert.All(rated, test => Sim.Near(test.Rating.Value!.Value, test.Simulated!.Value, 0.1));
    }
}
