using System.Text.Json.Nodes;

namespace IndexSim.Tests;

public sealed class PluginTests : IDisposable
{
    private static readonly string Sample = Path.Combine(Shell.Repository, "samples", "PagedArray");
    private static readonly string Plugin = Shell.SamplePlugin("PagedArray");
    private static readonly string Scenario = Path.Combine(Sample, "scenario.json");

    private readonly Shell _shell = new();

    public void Dispose() => _shell.Dispose();

    [Fact]
    public void The_sample_runs_and_its_result_opens_again()
    {
        string saved = _shell.PathOf("result.json");
        Assert.Equal(
            0,
            Shell.Run("run", Scenario, "--plugin", Plugin, "--set", "data.rows=20k", "--output", saved).Exit
        );
        JsonNode array = JsonNode.Parse(File.ReadAllText(saved))!["results"]![1]!["metrics"]!;

        // 127 rows of 116 B fill 90% of a page, and a get makes one comparison.
        Assert.Equal(
            (158, 1),
            ((double)array["structure"]!["leafPages"]!, (double)array["operations"]!["get"]!["comparisonsPerOp"]!)
        );
        Assert.Contains("paged-array", Shell.Run("report", saved, "--plugin", Plugin).Out);
        Assert.Contains(
            "Write amplification",
            Shell
                .Run("explain", Scenario, "--plugin", Plugin, "--set", "data.rows=20k", "--set", "engines=paged-array")
                .Out
        );
        Assert.InRange(File.ReadAllLines(Path.Combine(Sample, "PagedArray.cs")).Length, 1, 149);
    }

    [Fact]
    public void Its_settings_are_listed_and_checked_like_any_others()
    {
        Assert.Matches(@"fill +1 +The share of each page", Shell.Run("list", "paged-array", "--plugin", Plugin).Out);
        Assert.Contains(
            "engines[1].fill: Cannot use \"5%\". The least allowed is 0.1",
            Shell.Run("check", Scenario, "--plugin", Plugin, "--set", "engines.fill=5%").Error
        );
    }

    [Fact]
    public void A_scenario_alone_cannot_load_code()
    {
        string escaped = JsonValue.Create(Plugin).ToJsonString();
        string[] attempts =
        [
            File.ReadAllText(Scenario),
            $"{{ \"plugin\": {escaped}, \"engines\": \"paged-array\" }}",
            $"{{ \"engines\": {escaped} }}",
            $"{{ \"devices\": {escaped} }}",
        ];

        Assert.All(attempts, text => Assert.Equal(2, Shell.Run("check", _shell.Write("try.json", text)).Exit));
    }

    [Fact]
    public void A_file_that_is_no_plug_in_is_refused()
    {
        (string File, string Message)[] cases =
        [
            ("missing.dll", "no such plug-in"),
            (Scenario, "not a .NET class library"),
            (typeof(Clock).Assembly.Location, "[Component]"),
            (typeof(Models.RawSettings).Assembly.Location, "is taken"),
        ];

        Assert.All(cases, bad => Assert.Contains(bad.Message, Shell.Run("list", "--plugin", bad.File).Error));
    }

    [Fact]
    public void A_workload_can_be_added_and_a_scenario_run_from_code()
    {
        var registry = new Registry();
        registry.Add<OneKeySettings>("one-key", "Reads one key");
        Study study = Study.Parse(
            """
            { "data": { "rows": 1 }, "workload": { "type": "one-key", "reads": 3 },
              "engines": "raw", "devices": "simple" }
            """,
            registry: registry
        );

        Assert.Equal(
            3,
            study.Run(jobs: 2, cancellation: TestContext.Current.CancellationToken).Results[0]["readsPerOp"]
        );
    }

    public sealed record OneKeySettings : WorkloadSettings
    {
        [Setting("Reads in an operation.")]
        public int Reads { get; init; } = 1;

        public override WorkloadProfile Profile() => new(0, 0, 0, 0) { Calls = Reads };

        public override IDataset OpenDataset(DatasetContext context) =>
            new OneKey(context.Store.Open(new IndexSpec("one", 16, 100, () => 1)), Reads);

        public override IWorkload Start(IDataset dataset, RandomStream random, long operations) => (OneKey)dataset;
    }

    private sealed class OneKey(IIndex index, int reads) : IDataset, IWorkload
    {
        public IReadOnlyList<IIndex> Indexes => [index];

        public long LiveRows => 1;

        public long LiveBytes => 116;

        public IReadOnlyList<string> Kinds => ["read"];

        public bool LoadNext()
        {
            Overwrite();
            return false;
        }

        public Operation Choose() => new(0, Writes: false);

        public void Apply(Operation operation, int client)
        {
            for (int i = 0; i < reads; i++)
            {
                index.Get(0, out Entry _);
            }
        }

        public void Overwrite() => index.Put(0, new Entry(100, 0));
    }
}
