using System.Text.Json.Nodes;

namespace IndexSim.Tests;

/// <summary>
/// Verdicts that can be worked out by hand: the raw engine on a device that takes 1 ms a request is an M/D/1 queue.
/// </summary>
public sealed class SizingTests : IDisposable
{
    private const string Queue = """
        'data': { 'rows': 20000, 'valueSize': '4KiB' }, 'workload': { 'mix': { 'get': 1 } },
        'engines': 'raw', 'run': { 'operations': 40000 },
        'devices': [
          { 'type': 'simple', 'name': 'one', 'latency': '1ms', 'capacity': '200MB', 'price': 100 },
          { 'type': 'simple', 'name': 'four', 'latency': '1ms', 'parallelism': 4, 'capacity': '200MB', 'price': 300 },
          { 'type': 'simple', 'name': 'dear', 'latency': '1ms', 'parallelism': 2, 'capacity': '200MB', 'price': 900 }]
        """;

    private const string ShortRun = """
        'data': { 'rows': '10k' }, 'engines': { 'type': 'lsm-leveled', 'memtableSize': '4MiB' },
        'devices': { 'type': 'nvme-ssd', 'capacity': '1TB', 'price': 1 },
        'requirements': { 'rate': '1k', 'life': '5y' }, 'run': { 'warmup': 0 }
        """;

    private readonly Shell _shell = new();

    public void Dispose() => _shell.Dispose();

    [Theory]
    [InlineData("'rate': 500", "pass pass pass", "one")]
    [InlineData("'rate': 1500", "fail pass pass", "four")]
    [InlineData("'rate': 800, 'latencyP99': '5ms'", "fail pass pass", "four")]
    [InlineData("'rate': 500, 'latencyP99': '0.9ms'", "fail fail fail", null)]
    [InlineData("'rate': 500, 'maxFull': '40%'", "fail fail fail", null)]
    [InlineData("'rate': 500, 'maxFull': '80%', 'growth': '10%', 'life': '5y'", "pass pass pass", "one")]
    [InlineData("'rate': 500, 'maxFull': '80%', 'growth': '15%', 'life': '5y'", "fail fail fail", null)]
    public void The_cheapest_that_passes_is_recommended(string requirements, string verdicts, string? recommended)
    {
        (int exit, string output, _) = Shell.Run(
            "size",
            _shell.Scenario($"{Queue}, 'requirements': {{ {requirements} }}"),
            "-f",
            "json"
        );
        JsonArray results = JsonNode.Parse(output)!["results"]!.AsArray();

        Assert.Equal(verdicts, string.Join(' ', results.Select(result => (string?)result!["verdict"])));
        Assert.Equal(recommended, (string?)results.SingleOrDefault(result => (bool)result!["recommended"]!)?["device"]);
        Assert.Equal(recommended is null ? 1 : 0, exit);
    }

    [Fact]
    public void The_highest_rate_and_the_frontier_follow_queueing_theory()
    {
        Assessment[] sized =
        [
            .. Size($"{Queue}, 'requirements': {{ 'rate': 200, 'latencyP99': '5ms' }}")
                .Select(result => result.Sizing!),
        ];

        // By Erlang's formula for M/D/1, 1% wait more than 4 service times at a load of 0.561. The search stops within
        // 4% of 1,000.
        Assert.InRange(sized[0].MaxRate!.Value, 561 - 50, 561 + 10);
        Assert.Equal("device", sized[0].Limit);
        Assert.Equal([true, true, false], sized.Select(one => one.OnFrontier));
        Assert.Equal("latencyP99", sized[0].Flips[0].Fails);

        // 81.92 MB of values fill 200 MB at 2.44 times the rows.
        Flip data = sized[0].Flips.Single(flip => flip.Of == "data");
        Assert.InRange(data.HoldsUpTo / data.Now, 2.2, 2.44);
        Assert.Equal("maxFull", data.Fails);
    }

    [Fact]
    public void A_figure_within_its_uncertainty_of_the_limit_is_close()
    {
        // The p99 of M/D/1 at half load is 4.34 service times.
        CaseResult result = Size($"{Queue}, 'requirements': {{ 'rate': 500, 'latencyP99': '4.34ms' }}")[0];

        Assert.Equal(Verdict.Close, result.Sizing!.Verdict);
        Assert.False(result.Sizing.Recommended);
    }

    [Fact]
    public void An_overloaded_candidate_has_no_p99_whether_a_bound_or_the_simulation_finds_it()
    {
        CaseResult bounded = Size($"{Queue}, 'requirements': {{ 'rate': 1500 }}", "host.memory=1MiB")[0];
        CaseResult simulated = Size($"{Queue}, 'requirements': {{ 'rate': 1500 }}")[0];

        Assert.Equal((true, false), (bounded.Sizing!.RuledOut, simulated.Sizing!.RuledOut));
        Assert.All([bounded, simulated], result =>
            Assert.Equal((Status.Overloaded, null), (result.Phase.Status, result["latencyP99"]))
        );
        Assert.All([bounded, simulated], result => Sim.Near(1000, result.Sizing!.Findings[0].Actual!.Value, 0.02));
    }

    [Theory]
    [InlineData(
        "'engines': 'btree-clustered', 'devices': { 'type': 'simple', 'parallelism': 2 }, 'workload': { 'mix': "
            + "{ 'get': 1 }, 'distribution': 'zipfian' }"
    )]
    [InlineData("'engines': 'lsm-leveled', 'devices': 'hdd', 'workload': { 'mix': { 'get': 1 } }")]
    [InlineData(
        "'engines': 'index-log', 'devices': { 'type': 'sata-ssd', 'count': 2, 'raid': 1 }, 'workload': "
            + "{ 'mix': { 'get': 3, 'put': 1 } }, 'host': { 'cores': 64 }"
    )]
    [InlineData("'engines': 'raw', 'devices': 'ebs-gp3', 'workload': { 'mix': { 'get': 1 } }")]
    public void No_bound_is_below_what_the_simulation_does(string candidate)
    {
        string[] shared =
        [
            "data.rows=50000",
            "data.valueSize=1000",
            "host.memory=4MiB",
            "workload.clients=256",
            "run.operations=20000",
            .. candidate.Contains("lsm") ? ["engines.memtableSize=256KiB"] : Array.Empty<string>(),
        ];
        CaseResult bounded = Size($"{candidate}, 'requirements': {{ 'rate': '5M' }}", shared)[0];

        Assert.True(bounded.Sizing!.RuledOut);
        Assert.InRange(Sim.Run(candidate, shared).Metric("throughput"), 1, bounded.Sizing.Findings[0].Actual!.Value);
    }

    [Theory]
    [InlineData(700, Verdict.Pass)]
    [InlineData(600, Verdict.Fail)]
    public void Endurance_has_to_last_the_period(int tbw, Verdict verdict)
    {
        // 1,000 writes of 4 KiB a second are 646 TB in five years.
        CaseResult result = Size(
            $$"""
            'data': { 'rows': 20000, 'valueSize': '4KiB' }, 'workload': { 'mix': { 'put': 1 } },
            'engines': 'raw', 'run': { 'operations': 40000 },
            'devices': { 'type': 'nvme-ssd', 'capacity': '1GB', 'enduranceTbw': {{tbw}} },
            'requirements': { 'rate': 1000, 'life': '5y' }
            """
        )[0];

        Assert.Equal(verdict, result.Sizing!.Verdict);
        Sim.Near(5.0 * tbw / 646, result.Metric("lifeYears"), 0.02);
    }

    [Fact]
    public void The_breaking_point_is_at_the_share_of_writes_that_wears_the_drive_out()
    {
        // The drive is good for 550 writes a second.
        Flip flip = Size(
            """
            'data': { 'rows': 20000, 'valueSize': '4KiB' }, 'workload': { 'mix': { 'get': 1 } },
            'engines': 'raw', 'run': { 'operations': 20000 },
            'devices': { 'type': 'nvme-ssd', 'capacity': '1GB', 'enduranceTbw': 355 },
            'requirements': { 'rate': 1000, 'life': '5y' }
            """
        )[0].Sizing!.Flips[1];

        Assert.Equal(("writeShare", 0, "life"), (flip.Of, flip.Now, flip.Fails));
        Assert.InRange(flip.HoldsUpTo, 0.499, 0.55);
    }

    [Fact]
    public void Cost_adds_the_server_and_every_drive_and_rents_a_volume_by_the_month()
    {
        IReadOnlyList<CaseResult> results = Size(
            """
            'data': { 'rows': '1T' }, 'host': { 'cores': 8, 'memory': '64GiB' }, 'engines': 'raw',
            'devices': [{ 'type': 'simple', 'capacity': '1GB', 'count': 3, 'price': 200 },
                        { 'type': 'cloud-volume', 'capacity': '100GiB', 'pricePerGBMonth': 0.1 }],
            'requirements': { 'rate': 10, 'life': '3y' }, 'prices': { 'server': 1000, 'core': 50, 'memoryPerGiB': 5 }
            """
        );

        Assert.Equal([1720 + 600, 1720 + (36 * 10)], results.Select(result => Math.Round(result.Sizing!.Cost.Total)));
    }

    [Fact]
    public void When_nothing_passes_it_says_what_fails_by_how_much()
    {
        (int exit, string table, _) = Shell.Run(
            "size",
            _shell.Scenario($"{Queue}, 'requirements': {{ 'rate': 5000 }}")
        );

        Assert.Equal(1, exit);
        Assert.Matches(@"(?s)Nothing passes.*four.*overloaded:\s+ops/s\s+4000\s+against\s+5000\s+\(-20.0%\)", table);
        Assert.All(table.Split('\n'), line => Assert.InRange(line.Length, 0, 80));
    }

    [Theory]
    [InlineData("'engines': 'raw'", "The rate is needed")]
    [InlineData("'requirements': { 'rate': 5 }, 'run': { 'mode': 'count' }", "needs the clock")]
    [InlineData("'requirements': { 'rate': 5, 'latencyP99': 5 }", "needs a unit")]
    [InlineData("'requirements': { 'rate': 5, 'growth': 10, 'life': '50y' }", "20%")]
    public void A_question_that_cannot_be_answered_is_refused(string body, string message) =>
        Assert.Contains(message, Assert.Throws<InputException>(() => Size(body)).Message);

    [Theory]
    [InlineData("2k")] // Nothing leaves memory.
    [InlineData("40k")] // Only the log does.
    public void A_run_too_short_to_wear_the_drive_is_lengthened(string operations)
    {
        CaseResult result = Size(ShortRun, $"run.operations={operations}")[0];

        Assert.Equal(Verdict.Pass, result.Sizing!.Verdict);
        Assert.InRange(result.Metric("writeCycles"), 4, 5);
        Assert.True(result.Metric("writeAmp") > 0);
    }

    [Fact]
    public void A_life_cannot_pass_if_no_run_that_is_long_enough_can_be_simulated()
    {
        (int exit, string table, _) = Shell.Run(
            "size",
            _shell.Scenario(ShortRun),
            "--set",
            "run.operations=40k",
            "--set",
            "engines.memtableSize=8GiB"
        );

        Assert.Equal(1, exit);
        Assert.Matches(@"(?s)Nothing passes for certain.*unproven", table);
    }

    // The drive maps 64 KiB at a time, so each write of 8 KiB programs eight times as much.
    [Fact]
    public void Life_ends_when_the_flash_wears_out_if_that_is_before_the_rating()
    {
        CaseResult result = Size(
            """
            'data': { 'rows': '20k', 'valueSize': '8KiB' }, 'workload': { 'mix': { 'put': 1 } }, 'engines': 'raw',
            'devices': { 'type': 'nvme-ssd', 'capacity': '1GB', 'enduranceTbw': 10, 'indirectionUnit': '64KiB' },
            'requirements': { 'rate': 5, 'life': '5y' }
            """
        )[0];
        Finding life = result.Sizing!.Findings.Single(finding => finding.Name == "life");

        Assert.True(result.Metric("lifeYears") > 5);
        Assert.Equal((result.Metric("endurance.nandLifeYears"), Verdict.Fail), (life.Actual, life.Verdict));
    }

    // The p99 of M/D/1 at half load is 4.34 service times, which is a fifth inside the limit.
    [Theory]
    [InlineData(1, Verdict.Pass)]
    [InlineData(2, Verdict.Close)]
    public void A_miniatures_p99_is_less_certain_than_its_counts(int scale, Verdict verdict)
    {
        CaseResult result = Size(
            $"{Queue}, 'requirements': {{ 'rate': 500, 'latencyP99': '5.4ms' }}",
            $"run.scale={scale}",
            "run.operations=200k"
        )[0];

        Assert.Equal(verdict, result.Sizing!.Verdict);
    }

    [Fact]
    public void A_recommendation_names_the_drive_and_its_raid_level_and_no_cache_that_is_not_there()
    {
        _shell.Write("drive.json", Sim.Json("'type': 'simple', 'name': 'Quick 200', 'capacity': '200MB', 'price': 50"));
        string scenario = _shell.Scenario(
            """
            'data': { 'rows': 1000 }, 'engines': 'raw', 'requirements': { 'rate': 10 },
            'devices': { 'type': 'drive.json', 'name': 'pair', 'count': 2, 'raid': 1 }
            """
        );

        (_, string table, _) = Shell.Run("size", scenario);

        Assert.Contains("raw on 2 x Quick 200 in RAID 1 (200 MB), with 16 cores", table.ReplaceLineEndings(" "));
    }

    private static IReadOnlyList<CaseResult> Size(string body, params string[] overrides) =>
        Sim.Parse(body, overrides).ForSizing().Run().Results;
}
