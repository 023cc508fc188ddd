using System.Text.Json.Nodes;
using IndexSim.Studies.Planning;

namespace IndexSim.Tests;

/// <summary>The raw engine stores and writes exactly its rows, so each crossing has a closed form.</summary>
public sealed class ForecastTests : IDisposable
{
    // 40.96 MB of rows, on a device that serves 1,000 requests a second.
    private const string Reads = """
        'data': { 'rows': 10000, 'keySize': 8, 'valueSize': 4088 }, 'workload': { 'mix': { 'get': 1 } },
        'engines': 'raw', 'run': { 'operations': 20000 },
        'devices': { 'type': 'simple', 'latency': '1ms', 'capacity': '200MB' }
        """;

    private const string Writes = """
        'data': { 'rows': 10000, 'keySize': 8, 'valueSize': 4088 }, 'workload': { 'mix': { 'put': 1 } },
        'engines': 'raw', 'run': { 'operations': 20000, 'warmup': 0 },
        'devices': { 'type': 'nvme-ssd', 'capacity': '1TB', 'tbw': 1000, 'price': 1 }
        """;

    // The years in which 2,000 writes of 4 KiB a second reach the rating.
    private const double SteadyYears = 1000e12 / (2000 * 4096.0 * 365 * 86_400);

    private readonly Shell _shell = new();

    public void Dispose() => _shell.Dispose();

    [Fact]
    public void An_interrupted_forecast_keeps_the_cases_that_had_finished()
    {
        string body = $"{Reads}, 'requirements': {{ 'rate': 300, 'growth': 0.5 }}, 'sweep': {{ 'host.cores': [1, 2] }}";
        Study study = Study.Parse(Sim.Json(body)).ForForecast();
        using var interrupt = new CancellationTokenSource();
        var options = new RunOptions { Journal = new Journal(_shell.PathOf("journal")) };
        void StopAfterOne(CaseProgress progress)
        {
            if (progress.IsDone)
            {
                interrupt.Cancel();
            }
        }

        Assert.Throws<InterruptedException>(() =>
            study.Run(options with { Progress = StopAfterOne, Cancellation = interrupt.Token })
        );
        Assert.Equal(study.Run(new RunOptions()).ToJson().ToJsonString(), study.Run(options).ToJson().ToJsonString());
        Assert.Equal(1, options.Journal.Resumed);
    }

    [Theory]
    [InlineData(0.5, 0.0)]
    [InlineData(0.5, 0.4)]
    [InlineData(2.0, 0.0)]
    public void Wear_under_growing_traffic_is_the_integral_of_the_writes(double growth, double worn)
    {
        double perYear = Math.Log(1 + growth);
        double months = 12 * Math.Log(1 + ((1 - worn) * SteadyYears * perYear)) / perYear;
        Forecast forecast = Follow(
            Writes,
            FormattableString.Invariant($"'rate': 2000, 'life': '3y', 'rateGrowth': {growth}"),
            FormattableString.Invariant($"devices.worn={worn}")
        );
        Assert.Equal(new Failure((int)Math.Ceiling(months), FailureCause.Wear), forecast.FirstFailure);
        Assert.Equal(worn, forecast.Months[0].Worn);
    }

    [Theory]
    [InlineData("'growth': '50%', 'maxFull': 0.8", 1.5, 0.8)]
    [InlineData("'growth': '5%/month'", 1.795856, 1)]
    public void Space_runs_out_when_the_rows_have_compounded_to_the_limit(string needs, double yearly, double limit)
    {
        double months = 12 * Math.Log(limit * 200e6 / 40.96e6) / Math.Log(yearly);
        Forecast forecast = Follow(Reads, $"'rate': 100, {needs}");
        Assert.Equal(new Failure((int)Math.Ceiling(months), FailureCause.Space), forecast.FirstFailure);
        Assert.Equal(61, forecast.Months.Count);
        Assert.InRange(forecast.Months.Count(month => month.Simulated), 2, 8);
        Sim.Near(yearly * 40.96e6 / 200e6, forecast.Months[12].Full!.Value, 0.01);
    }

    [Fact]
    public void A_queue_is_too_slow_before_it_is_overloaded()
    {
        // The rate reaches the device's 1,000 a second after 40 months.
        const string Doubling = "'rate': 100, 'rateGrowth': '100%'";
        Failure overload = Follow(Reads, Doubling).FirstFailure!;
        Failure slow = Follow(Reads, $"{Doubling}, 'latencyP99': '5ms'").FirstFailure!;
        Assert.Equal((FailureCause.Overload, FailureCause.Latency), (overload.Cause, slow.Cause));
        Assert.InRange(overload.Month, 40, 41);

        // An M/D/1 queue has a p99 of five services when it is about 55% busy.
        Assert.InRange(slow.Month, 28, 32);
    }

    [Fact]
    public void A_plan_is_followed_by_its_dates_and_a_peak_in_it_is_not_missed()
    {
        const string Plan = """
            'rate': 100, 'start': '2027-01', 'growth': '10%',
            'plan': [{ 'date': '2027-11', 'rate': 200 }, { 'date': '2027-12', 'rate': 1500 },
              { 'month': 12, 'rate': 200, 'rows': '20k' }]
            """;
        Forecast forecast = Follow(Reads, Plan);
        Assert.Equal(new Failure(11, FailureCause.Overload), forecast.FirstFailure);
        Sim.Near(100 * Math.Sqrt(2), forecast.Months[5].Rate, 1e-9);
        Assert.Equal(22_000, forecast.Months[24].Rows);
        string text = Shell.Run("forecast", Scenario(Reads, Plan)).Out.Replace('\n', ' ');
        Assert.Contains(
            "first fails in month 11 (December 2027), because it cannot keep up",
            text,
            StringComparison.Ordinal
        );
    }

    [Fact]
    public void The_knee_is_where_the_data_outgrows_a_cache_that_does_not_grow()
    {
        const string Cached = """
            'data': { 'rows': 10000, 'keySize': 8, 'valueSize': 92 }, 'host': { 'cache': '2MiB' },
            'workload': { 'mix': { 'get': 1 }, 'distribution': 'uniform' }, 'run': { 'operations': 20000 },
            'engines': { 'type': 'btree-clustered', 'pageSize': 4096 },
            'devices': { 'type': 'simple', 'capacity': '1GB' }
            """;
        double months = 12 * Math.Log2(2.0 * Size.MiB / 0.95 / Sim.Run(Cached).Metric("databaseSize"));
        Forecast forecast = Follow(Cached, "'rate': 100, 'growth': '100%', 'life': '2y'");
        Assert.InRange(forecast.Knee!.Value, months - 1, months + 1.5);
        Assert.Null(forecast.FirstFailure);
    }

    [Fact]
    public void The_likely_errors_of_a_miniature_give_a_range_of_months()
    {
        // 6% of the space is about two months of this growth.
        Forecast forecast = Follow(
            Reads,
            "'rate': 100, 'growth': '50%', 'maxFull': 0.8",
            "data.rows=10M",
            "devices.capacity=200GB",
            "run.operations=2M",
            "run.scale=512"
        );
        int month = forecast.FirstFailure!.Month;
        Assert.InRange(forecast.Earliest!.Month, month - 3, month - 1);
        Assert.InRange(forecast.Latest!.Month, month + 1, month + 3);
    }

    [Fact]
    public void Size_charges_the_wear_of_each_month_at_that_months_rate()
    {
        // At the last month's rate throughout, the drive would last under two years.
        const double Years = 2;
        double used = (Math.Pow(1.5, Years) - 1) / Math.Log(1.5) / SteadyYears;
        CaseResult candidate = Sim.Parse(
                $"{Writes}, 'requirements': {{ 'rate': 2000, 'life': '2y', 'rateGrowth': 0.5 }}",
                "run.operations=100k"
            )
            .ForSizing()
            .Run(new RunOptions())
            .Results[0];
        Finding life = candidate.Sizing!.Findings.Single(finding => finding.Name == "life");
        Sim.Near(Years / used, life.Actual!.Value, 0.02);
        Assert.Equal(4500, candidate.Case.Spec.Phases[0].Workload.Rate);
    }

    [Fact]
    public void Shards_merge_into_the_whole_and_a_saved_forecast_makes_the_same_report()
    {
        string[] command =
        [
            "forecast",
            Scenario(Reads, "'rate': 100, 'growth': '50%'"),
            "--sweep",
            "devices.capacity=100MB,200MB",
        ];
        string[] parts = [_shell.PathOf("1.json"), _shell.PathOf("2.json")];
        Shell.Run([.. command, "--shard", "1/2", "-o", parts[0]]);
        Shell.Run([.. command, "--shard", "2/2", "-o", parts[1]]);
        (int exit, string whole, _) = Shell.Run([.. command, "--format", "json", "--report", _shell.PathOf("a.html")]);

        Assert.Equal(0, exit);
        Assert.Equal(whole, Shell.Run(["merge", .. parts, "--format", "json"]).Out);
        Assert.Equal(
            File.ReadAllText(_shell.PathOf("a.html")),
            Shell.Run("report", _shell.Write("whole.json", whole)).Out
        );
        JsonNode first = JsonNode.Parse(whole)!["forecasts"]![0]!;
        Assert.Equal("""{"month":27,"cause":"space"}""", first["firstFailure"]!.ToJsonString());
    }

    [Theory]
    [InlineData("'life': '5y'", "The rate is needed")]
    [InlineData("'rate': '1M', 'rateGrowth': 9", "That growth ends with")]
    [InlineData("'rate': 1, 'plan': [{ 'date': '2027-06', 'rate': 2 }]", "give this month as requirements.start")]
    [InlineData(
        "'rate': 1, 'start': '2027-01', 'plan': [{ 'date': '06/07/27', 'rate': 2 }]",
        "Write a year and a month"
    )]
    [InlineData("'rate': 1, 'start': '2027-01', 'plan': [{ 'date': '2026-06', 'rate': 2 }]", "is not after")]
    [InlineData("'rate': 1, 'plan': [{ 'month': 3 }]", "neither rows nor a rate")]
    public void Requirements_that_give_no_future_are_refused(string needs, string cause)
    {
        (int exit, _, string error) = Shell.Run("forecast", Scenario(Reads, needs));
        Assert.Equal(2, exit);
        Assert.Contains(cause, error.Replace('\n', ' '), StringComparison.Ordinal);
    }

    private static Forecast Follow(string system, string needs, params string[] overrides) =>
        Sim.Parse($"{system}, 'requirements': {{ {needs} }}", overrides)
            .ForForecast()
            .Run(new RunOptions())
            .Results[0]
            .Forecast!;

    private string Scenario(string system, string needs) => _shell.Scenario($"{system}, 'requirements': {{ {needs} }}");
}
