using System.Text.Json.Nodes;
using IndexSim.Studies.Options.Files;
using IndexSim.Studies.Reading;
using IndexSim.Studies.Tuning;

namespace IndexSim.Tests;

public sealed class TuningTests : IDisposable
{
    // Its memtable and its first level are far too small.
    private const string Rocks = """
        'data': { 'rows': 20000, 'valueSize': 600 }, 'workload': { 'mix': { 'put': 1 } }, 'host': { 'memory': '64MiB' },
        'engines': { 'type': 'rocksdb', 'options': {
          'write_buffer_size': '128K', 'target_file_size_base': '256K', 'max_bytes_for_level_base': '256K' } },
        'devices': 'simple', 'run': { 'mode': 'count', 'warmup': 20000, 'operations': 30000 }
        """;

    // Its pool holds a quarter of the rows, and the host could hold them all.
    private const string InnoDb = """
        'data': { 'rows': 20000, 'valueSize': 400 }, 'host': { 'memory': '16MiB', 'cores': 4 },
        'workload': { 'mix': { 'get': 0.5, 'update': 0.5 }, 'clients': 4 },
        'engines': { 'type': 'innodb', 'options': { 'innodb_buffer_pool_size': '3M', 'innodb_log_file_size': '1M' } },
        'devices': { 'type': 'simple', 'latency': '1ms', 'parallelism': 8, 'capacity': '100MB', 'price': 100 },
        'run': { 'warmup': 5000, 'operations': 20000 }
        """;

    private readonly Shell _shell = new();

    public static TheoryData<string> Presets { get; } =
    [.. new Registry().Components.Where(preset => preset.Dials.Count > 0).Select(preset => preset.Name)];

    public void Dispose() => _shell.Dispose();

    [Fact]
    public void The_proposed_options_give_the_promised_figure_and_each_of_them_matters()
    {
        JsonNode tuned = Tune(Rocks, "--minimise", "writeAmp", "-s", "run.operations=auto");
        string[] options = [.. tuned["options"]!.AsObject().Select(one => $"engines.options.{one.Key}={one.Value}")];
        double WriteAmp(IEnumerable<string> changes) =>
            Study.Parse(Sim.Json(Rocks), overrides: changes.Append("run.operations=auto")).Run().Results[0][
                "writeAmp"
            ]!.Value;

        Assert.Equal((double)tuned["before"]!, WriteAmp([]));
        Assert.Equal((double)tuned["after"]!, WriteAmp(options));
        Assert.InRange((double)tuned["after"]! / (double)tuned["before"]!, 0.1, 0.5);
        Assert.All(options, option => Assert.True(WriteAmp(options.Except([option])) > 1.03 * (double)tuned["after"]!));
    }

    [Fact]
    public void A_requirement_holds_the_gain_back()
    {
        JsonNode free = Tune(Rocks, "--minimise", "writeAmp");
        JsonNode held = Tune(Rocks, "--minimise", "writeAmp", "-s", "requirements.maxSpaceAmp=1.35");

        Assert.True(After(free, "spaceAmp") > 1.35);
        Assert.InRange(After(held, "spaceAmp"), 1, 1.35);
        Assert.InRange((double)held["after"]!, (double)free["after"]!, (double)held["before"]!);
    }

    [Fact]
    public void Requirements_that_no_options_meet_are_no_answer()
    {
        string file = _shell.Scenario($"{InnoDb}, 'requirements': {{ 'maxSpaceAmp': 0.5 }}");
        (int exit, string output, _) = Shell.Run("tune", file, "--minimise", "readsPerOp", "-f", "markdown");

        Assert.Equal(1, exit);
        Assert.Contains("No options were found that meet the requirements", output, StringComparison.Ordinal);
    }

    [Theory]
    [InlineData("host.memory=16MiB", "12M")]
    [InlineData("host.memory=8MiB", "6M")]
    [InlineData("host.cache=3MiB", null)]
    [InlineData("host.memory=auto", null)]
    public void The_cache_grows_only_into_memory_that_the_host_has(string host, string? pool)
    {
        JsonNode tuned = Tune(InnoDb, "--minimise", "readsPerOp", "-s", host);
        Assert.Equal(pool, (string?)tuned["options"]!["innodb_buffer_pool_size"]);
    }

    [Fact]
    public void Memtables_stay_within_the_memory()
    {
        JsonNode tuned = Tune(Rocks, "--minimise", "writeAmp", "-s", "host.memory=2MiB");
        Assert.Null(tuned["options"]!["write_buffer_size"]);
        Assert.InRange(After(tuned, Effect.Memory), 0, 2 << 20);
    }

    [Fact]
    public void Durability_is_given_up_only_on_request_and_a_kept_option_never_changes()
    {
        const string Sync = "innodb_flush_log_at_trx_commit";
        JsonNode safe = Tune(InnoDb, "--maximise", "throughput");
        JsonNode risky = Tune(InnoDb, "--maximise", "throughput", "--risk-durability", "--keep", "innodb_doublewrite");

        Assert.All(safe["changes"]!.AsArray(), change => Assert.Null(change!["risk"]));
        Assert.Null(safe["options"]![Sync]);
        Assert.Equal(2, (int)risky["options"]![Sync]!);
        Assert.Null(risky["options"]!["innodb_doublewrite"]);
        Assert.True((double)risky["after"]! > (double)safe["after"]!);
    }

    [Fact]
    public void A_log_that_only_puts_writes_off_until_the_run_is_over_is_not_proposed()
    {
        // So many rows are added that a longer run would be of another database.
        const string Growing = "workload.mix={\"update\": 0.4, \"insert\": 0.6}";
        JsonNode tuned = Tune(InnoDb, "--minimise", "writeAmp", "-s", Growing, "-s", "run.mode=count");
        Assert.Null(tuned["options"]!["innodb_log_file_size"]);
    }

    [Fact]
    public void The_least_cost_weighs_memory_against_the_drives()
    {
        string[] goal = ["--minimise", "cost", "-s", "requirements.rate=200", "-s", "devices.capacity=1GB"];
        JsonNode cheapMemory = Tune(InnoDb, [.. goal, "-s", "prices.memoryPerGiB=1"]);
        JsonNode dearMemory = Tune(InnoDb, [.. goal, "-s", "prices.memoryPerGiB=100000"]);

        Assert.True(After(cheapMemory, Effect.Memory) > 3 << 20);
        Assert.True(After(dearMemory, Effect.Memory) < 3 << 20);
    }

    [Fact]
    public void A_family_gets_options_of_its_own_and_the_diagnosis_names_it()
    {
        const string Families = """
            'data': { 'rows': 20000 }, 'host': { 'memory': '64MiB', 'cache': '256KiB' }, 'devices': 'simple',
            'workload': { 'type': 'transactions', 'tables': [{ 'name': 'quiet' }, { 'name': 'busy' }],
              'transactions': [
                { 'statements': [{ 'do': 'put', 'table': 'busy' }, { 'do': 'get', 'table': 'busy' }] }] },
            'engines': { 'type': 'rocksdb', 'options': { 'write_buffer_size': '64K', 'filter_policy': 'bloomfilter:10',
              'column_families': { 'busy': { 'filter_policy': 'nullptr', 'block_size': 8192 } } } },
            'run': { 'mode': 'count', 'warmup': 10000, 'operations': 10000 }
            """;
        JsonNode tuned = Tune(Families, "--minimise", "readsPerOp");
        JsonNode busy = tuned["options"]!["column_families"]!["busy"]!;

        Assert.StartsWith("bloomfilter", (string?)busy["filter_policy"], StringComparison.Ordinal);
        Assert.Equal(8192, (int)busy["block_size"]!);
        Assert.Contains(
            "[TableOptions/BlockBasedTable \"busy\"]",
            tuned["lines"]!.AsArray().Select(line => (string?)line)
        );
        Assert.Equal("busy", (string?)tuned["diagnosis"]!["tables"]![0]!["name"]);
    }

    [Theory]
    [MemberData(nameof(Presets))]
    public void Every_dial_of_a_preset_changes_the_setting_that_it_declares(string preset)
    {
        string body = $"'engines': '{preset}', 'host': {{ 'memory': '1TiB' }}";
        Study study = Study.Parse(Sim.Json(body)).ForTuning(new Goal("writeAmp"));
        var rig = new Rig(study, study.Cases[0]);
        foreach (Dial dial in rig.Dials)
        {
            var knob = new Knob(dial, dial.Names[0], null);
            foreach (
                Node value in dial.Values.Select(one =>
                    one with
                    {
                        Text = one.Text.Replace("%", dial.Mebibyte, StringComparison.Ordinal),
                    }
                )
            )
            {
                Named<EngineSettings> engine = rig.Engine(Setup.Today.With(knob, value))!;
                Assert.Contains(dial.Setting, engine.KeysFromOptions);
                Assert.DoesNotContain(engine.Notes, note =>
                    note.Contains("ignores", StringComparison.Ordinal)
                    && note.Contains(knob.Option, StringComparison.Ordinal)
                );
            }
        }
    }

    [Fact]
    public void MyRocks_keeps_the_other_options_of_a_variable_that_it_rewrites()
    {
        Node options = NodeParser.Parse(
            """
            { "rocksdb_default_cf_options": "a=1;block_based_table_factory={b=2}",
              "rocksdb_override_cf_options": "x={c=3}" }
            """,
            new Origin("test")
        );
        Node Text(string text) => Node.String(text, options.Origin);
        OptionEdit[] edits =
        [
            new("filter_policy", Text("bloomfilter:10:false"), OptionScope.Table, null),
            new("write_buffer_size", Text("1G"), OptionScope.Family, "y"),
        ];

        Assert.Equal(
            [
                "[mysqld]",
                "rocksdb_default_cf_options = "
                    + "\"a=1;block_based_table_factory={b=2;filter_policy=bloomfilter:10:false}\"",
                "rocksdb_override_cf_options = \"x={c=3};y={write_buffer_size=1G}\"",
            ],
            new MyRocksFile("").Lines(options, edits, [])
        );
    }

    [Fact]
    public void Shards_merge_into_the_result_of_one_run_with_any_jobs()
    {
        string[] tune =
        [
            "tune",
            _shell.Scenario(InnoDb),
            "--minimise",
            "readsPerOp",
            "--sweep",
            "host.memory=8MiB,16MiB",
        ];
        string[] parts = [_shell.PathOf("1.json"), _shell.PathOf("2.json")];
        Shell.Run([.. tune, "--shard", "1/2", "-o", parts[0], "-j", "3"]);
        Shell.Run([.. tune, "--shard", "2/2", "-o", parts[1]]);
        string whole = Shell.Run([.. tune, "-f", "json", "-j", "1"]).Out;

        Assert.Equal(whole, Shell.Run(["merge", .. parts, "-f", "json"]).Out);
        Assert.Equal("16MiB", (string?)JsonNode.Parse(whole)!["tuned"]!["sweep"]!["host.memory"]);
        Assert.Contains(
            "innodb_buffer_pool_size = 12M",
            Shell.Run("report", _shell.Write("all.json", whole)).Out,
            StringComparison.Ordinal
        );
    }

    [Fact]
    public void An_interrupted_search_goes_on_from_its_last_draft()
    {
        Study study = Study.Parse(Sim.Json(InnoDb)).ForTuning(new Goal("readsPerOp"));
        using var interrupt = new CancellationTokenSource();
        var options = new RunOptions { Journal = new Journal(_shell.PathOf("journal")) };
        Assert.Throws<InterruptedException>(() =>
            study.Run(options with { Progress = _ => interrupt.Cancel(), Cancellation = interrupt.Token })
        );

        Assert.Equal(study.Run(new RunOptions()).ToJson().ToJsonString(), study.Run(options).ToJson().ToJsonString());
        Assert.True(options.Journal.Resumed > 1);
    }

    [Theory]
    [InlineData("Give one goal")]
    [InlineData("Give one goal", "--minimise", "writeAmp", "--maximise", "throughput")]
    [InlineData("Did you mean \"writeAmp\"", "--minimise", "writAmp")]
    [InlineData("not an option that would be tuned", "--minimise", "writeAmp", "--keep", "fanout")]
    [InlineData("No engine here has options to tune", "--minimise", "writeAmp", "-s", "engines=lsm-leveled")]
    [InlineData("needs the clock", "--minimise", "cost")]
    [InlineData("A cost needs prices", "--minimise", "cost", "-s", "run.mode=timed")]
    public void A_goal_that_cannot_be_pursued_is_refused(string cause, params string[] arguments)
    {
        (int exit, _, string error) = Shell.Run(["tune", _shell.Scenario(Rocks), .. arguments]);
        Assert.Equal(2, exit);
        Assert.Contains(cause, error.ReplaceLineEndings(" "), StringComparison.Ordinal);
    }

    private static double After(JsonNode tuned, string metric) =>
        (double)tuned["effects"]!.AsArray().Single(effect => (string?)effect!["metric"] == metric)!["after"]!;

    private JsonNode Tune(string body, params string[] arguments)
    {
        (int exit, string output, string error) = Shell.Run([
            "tune",
            _shell.Scenario(body),
            "-f",
            "json",
            .. arguments,
        ]);
        Assert.True(exit == 0, error + output);
        return JsonNode.Parse(output)!["tuned"]!;
    }
}
