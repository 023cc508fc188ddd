using System.Text.Json.Nodes;

namespace IndexSim.Tests;

public sealed class SweepTests : IDisposable
{
    private const string Grid = """
        'data': { 'rows': 2000 }, 'run': { 'warmup': 200, 'operations': 1000 },
        'engines': ['btree-clustered', 'lsm-leveled'], 'phases': [{ 'name': 'a' }, { 'name': 'b' }],
        'sweep': { 'engines.fanout': [4, 8], 'host.cores': '1..3' },
        'expect': { 'metric': 'walAmp', 'over': 'lsm-leveled', 'min': 0 }
        """;

    private const string Purchase = """
        'data': { 'rows': 2000 }, 'engines': 'raw', 'devices': { 'type': 'simple', 'price': 10 },
        'prices': { 'core': 1 },
        'sweep': { 'devices.count': [1, 2, 3], 'requirements.rate': [5000, 15000] }
        """;

    private readonly Shell _shell = new();

    public void Dispose() => _shell.Dispose();

    [Theory]
    [InlineData("engines.fanout=2..5", "2 3 4 5")]
    [InlineData("engines.fanout=4,8,10..12", "4 8 10 11 12")]
    [InlineData("host.cache=512M..4GiBx2", "512MiB 1GiB 2GiB 4GiB")]
    [InlineData("host.cache=1 GiB .. 3 GiB step 1 GiB", "1GiB 2GiB 3GiB")]
    [InlineData("data.rows=1k..1M x10", "1000 10000 100000 1000000")]
    [InlineData("run.duration=1m..3m step 1m", "1min 2min 3min")]
    [InlineData("workload.theta=0.1..0.3:0.1", "0.1 0.2 0.3")]
    [InlineData("data.otherData=10%..30% step 10%", "0.1 0.2 0.3")]
    [InlineData("host.cores={\"from\": 1, \"to\": 3, \"points\": 9}", "1 2 3")]
    [InlineData("devices=hdd,sata-ssd", "hdd sata-ssd")]
    [InlineData("engines.wal=true,false", "true false")]
    public void A_sweep_takes_lists_and_ranges_in_the_unit_of_its_key(string sweep, string values)
    {
        string resolved = Shell
            .Run("check", _shell.Scenario("'engines': 'lsm-leveled'"), "--sweep", sweep, "-f", "json")
            .Out;

        Assert.Equal(
            values,
            string.Join(' ', Study.Parse(resolved).Cases.Select(one => one.Sweep.Single().Value!.ToString()))
        );
    }

    [Theory]
    [InlineData("data.rows=1..1B", "limit is 10,000")]
    [InlineData("host.cache=1GiB..8GiB", "how it advances")]
    [InlineData("engines.fanout=8..2", "has to rise")]
    [InlineData("run.duration=1..5", "needs a unit")]
    [InlineData("data.rows=1,000,000", "Commas separate")]
    [InlineData("host.cache", "path=values")]
    public void A_bad_range_is_refused(string sweep, string message)
    {
        (int exit, _, string error) = Shell.Run("run", "quick-start", "--sweep", sweep);

        Assert.Equal(2, exit);
        Assert.Contains(message, error);
    }

    [Fact]
    public void Points_measure_the_same_operations_however_long_each_warmed_up()
    {
        IReadOnlyList<CaseResult> results = Sim.RunAll(
            """
            'data': { 'rows': 20000 }, 'engines': 'btree-clustered', 'run': { 'mode': 'count', 'operations': 5000 },
            'sweep': { 'host.cache': ['64KiB', '1MiB', '4MiB'] }
            """
        );

        // The log's bytes count the puts among the operations.
        Assert.Single(results.Select(result => Math.Round(result.Metric("writtenPerOp.wal"), 6)).Distinct());
    }

    [Fact]
    public void An_interrupted_run_keeps_what_had_finished_and_a_rerun_does_only_the_rest()
    {
        Study study = Sim.Parse(Grid);
        using var interrupt = new CancellationTokenSource();
        int loads = 0;
        var options = new RunOptions
        {
            Journal = new Journal(_shell.PathOf("journal")),
            Cancellation = interrupt.Token,
        };
        void StopAtTheFifth(CaseProgress progress)
        {
            if (progress.Stage == "loading")
            {
                loads++;
            }

            if (loads == 5)
            {
                interrupt.Cancel();
            }
        }

        InterruptedException stop = Assert.Throws<InterruptedException>(() =>
            study.Run(options with { Progress = StopAtTheFifth })
        );
        File.WriteAllText(Directory.GetFiles(_shell.PathOf("journal"))[0], "[{\"Pha");
        var journal = new Journal(_shell.PathOf("journal"));
        StudyResult resumed = study.Run(
            new RunOptions { Journal = journal, Cancellation = TestContext.Current.CancellationToken }
        );
        journal.Discard();

        Assert.InRange(stop.Finished[0].Results.Count, 8, 23);
        Assert.Equal(3, journal.Resumed);
        Assert.Equal(
            study.Run(cancellation: TestContext.Current.CancellationToken).ToJson().ToJsonString(),
            resumed.ToJson().ToJsonString()
        );
        Assert.Empty(Directory.GetFiles(_shell.PathOf("journal")));
    }

    [Theory]
    [InlineData("run", Grid, 4)]
    [InlineData("run", Grid, 12)]
    [InlineData("size", Purchase, 4)]
    public void Merged_shards_are_the_result_of_one_run(string command, string body, int count)
    {
        string[] shards = Shards(command, body, count);

        Assert.All(["json", "csv", "table"], format =>
            Assert.Equal(
                Shell.Run(command, _shell.Scenario(body), "-f", format),
                Shell.Run(["merge", .. shards.Reverse(), "-f", format])
            )
        );
    }

    [Fact]
    public void Merge_refuses_shards_that_are_not_all_of_one_run()
    {
        string[] shards = Shards("run", Grid, 3);
        string Edited(Action<JsonNode> edit)
        {
            JsonNode json = JsonNode.Parse(File.ReadAllText(shards[2]))!;
            edit(json);
            return _shell.Write($"{Guid.NewGuid()}.json", json.ToJsonString());
        }

        (string[] Files, string Message)[] cases =
        [
            ([], "missing: 3"),
            ([shards[2], shards[0]], "1/3 is repeated"),
            ([Edited(json => json["scenario"]!["seed"] = 2)], "differ in seed"),
            ([Edited(json => json["shard"]!["build"] = "other")], "different builds"),
            ([Edited(json => json["results"]!.AsArray().RemoveAt(0))], "Run it again"),
            ([Edited(json => json.AsObject().Remove("shard"))], "not a shard"),
            ([Shards("run", Grid, 4)[2]], "not parts of one split"),
            ([_shell.Write("cut.json", File.ReadAllText(shards[2])[..^200])], "cut short"),
            ([_shell.Scenario(Grid)], "not a JSON result"),
        ];
        Assert.All(cases, bad =>
        {
            (int exit, string output, string error) = Shell.Run(["merge", shards[0], shards[1], .. bad.Files]);
            Assert.Equal((2, ""), (exit, output));
            Assert.Contains(bad.Message, error);
        });
    }

    private string[] Shards(string command, string body, int count)
    {
        string Save(int index)
        {
            string result = Shell.Run(command, _shell.Scenario(body), "--shard", $"{index}/{count}").Out;
            return _shell.Write($"{index}-of-{count}.json", result);
        }

        return [.. Enumerable.Range(1, count).Select(Save)];
    }
}
