using System.Text.Json.Nodes;

namespace IndexSim.Tests;

/// <summary>The policies in samples/Policies, loaded as a user loads them.</summary>
public sealed class PolicyPluginTests : IDisposable
{
    private static readonly string Sample = Path.Combine(Shell.Repository, "samples", "Policies");
    private static readonly string Plugin = Shell.SamplePlugin("Policies");
    private static readonly string Scenario = Path.Combine(Sample, "scenario.json");

    private readonly Shell _shell = new();

    public void Dispose() => _shell.Dispose();

    [Fact]
    public void Each_sample_does_what_it_is_for_and_its_result_runs_again()
    {
        string saved = _shell.PathOf("result.json");
        Assert.Equal(0, Shell.Run("run", Scenario, "--plugin", Plugin, "--output", saved).Exit);
        Dictionary<string, CaseResult> results = StudyResult
            .Load(saved, Plugins.Load([Plugin]))
            .Results.Where(result => result.Phase.Phase == "main")
            .ToDictionary(result => result.Case.Engine);

        Assert.True(results["sieve"].Metric("readsPerOp") < results["lru"].Metric("readsPerOp"));
        Assert.True(results["tombstones-first"].Metric("spaceAmp") < results["least-overlap"].Metric("spaceAmp"));
        Assert.InRange(results["bounded-runs"].Metric("structure.runs"), 2, 6);
        Assert.Equal(File.ReadAllText(saved), Shell.Run("run", saved, "--plugin", Plugin, "--format", "json").Out);
    }

    [Theory]
    [InlineData("Sieve.cs")]
    [InlineData("TombstonesFirst.cs")]
    [InlineData("BoundedRuns.cs")]
    public void A_sample_is_under_sixty_lines(string file) =>
        Assert.InRange(File.ReadAllLines(Path.Combine(Sample, file)).Length, 1, 59);

    [Fact]
    public void Its_keys_are_listed_checked_and_swept_like_any_others()
    {
        string file = _shell.Scenario("'engines': { 'type': 'btree-clustered', 'cachePolicy': 'sieve' }");
        string swept = Shell
            .Run(
                "run",
                file,
                "--plugin",
                Plugin,
                "--set",
                "data.rows=5k",
                "--set",
                "host.cache=64KiB",
                "--sweep",
                "engines.cachePolicy.maxUses=1..3",
                "--format",
                "json"
            )
            .Out;

        Assert.Matches("maxUses +1 +How many uses", Shell.Run("list", "sieve", "--plugin", Plugin).Out);
        Assert.Contains(
            "engines[0].cachePolicy.maxUses: Cannot use \"0\"",
            Shell.Run("check", file, "--plugin", Plugin, "--set", "engines.cachePolicy.maxUses=0").Error
        );
        Assert.Equal(3, JsonNode.Parse(swept)!["results"]!.AsArray().DistinctBy(one => $"{one!["metrics"]}").Count());
    }

    [Fact]
    public void Without_the_plug_in_the_message_says_what_is_missing() =>
        Assert.Contains("need --plugin", Shell.Run("check", Scenario).Error);

    [Fact]
    public void A_miniature_says_that_the_policy_has_not_been_checked()
    {
        Study study = Study.Load(Scenario, ["run.scale=2"], Plugins.Load([Plugin]));

        Assert.Contains("for the cache policy sieve", string.Join(' ', study.Cases[1].Warnings));
        Assert.DoesNotContain("have not been compared", string.Join(' ', study.Cases[0].Warnings));
    }

    [Fact]
    public void A_policy_that_does_not_apply_is_refused()
    {
        string file = _shell.Scenario("'engines': { 'type': 'silt', 'cachePolicy': 'sieve' }");

        Assert.Contains(
            "does not apply, because SILT has no cache",
            Shell.Run("check", file, "--plugin", Plugin).Error
        );
    }
}
