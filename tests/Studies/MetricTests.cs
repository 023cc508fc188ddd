using System.Text.Json.Nodes;
using IndexSim.Core.Metrics;
using IndexSim.Reports.Documents;
using IndexSim.Reports.Views;

namespace IndexSim.Tests;

public class MetricTests
{
    private const string Small =
        "'data': { 'rows': 100 }, 'engines': 'raw', 'run': { 'mode': 'count', 'operations': 100 }";

    [Fact]
    public void Every_metric_and_series_in_the_golden_results_is_declared()
    {
        string folder = Path.Combine(Shell.Repository, "tests", "Golden");
        JsonNode[] results =
        [
            .. Directory.GetFiles(folder, "*.json", SearchOption.AllDirectories).SelectMany(ResultsIn),
        ];
        string[] metrics = [.. results.SelectMany(result => DottedNames(result["metrics"])).Distinct()];
        string[] series = [.. results.SelectMany(result => DottedNames(result["timeline"])).Distinct()];

        Assert.Contains(Metric.WriteAmp.Name, metrics);
        Assert.All(metrics, name => Assert.True(Metric.Find(name) is not null, $"{name} is not declared."));
        Assert.Empty(series.Except(TimelineSeries.All.Select(one => one.Name)));
    }

    [Fact]
    public void Each_declaration_has_a_name_of_its_own_and_a_meaning_in_sentences()
    {
        Assert.Distinct(Metric.All.Select(metric => metric.Name));
        Assert.Distinct(Metric.Families.Select(family => family.Pattern));
        Assert.All(Metric.All, metric => Assert.Matches(@"^[A-Z0-9].*\.$", metric.Meaning));
        Assert.All(Metric.Families, family => Assert.Matches(@"^[A-Z0-9].*\.$", family.Meaning));
    }

    [Theory]
    [InlineData("writeAmp", MetricUnit.Ratio)]
    [InlineData("utilisation.cpu", MetricUnit.Share)]
    [InlineData("operations.get.latencyP99", MetricUnit.Seconds)]
    [InlineData("byLevel.L2.writeAmp", MetricUnit.Ratio)]
    [InlineData("operations.get.writeAmp", null)]
    [InlineData("utilisation.cpu.user", null)]
    public void A_name_finds_its_declaration(string name, MetricUnit? unit) =>
        Assert.Equal(unit, Metric.Find(name)?.Unit);

    [Fact]
    public void A_metric_with_no_declaration_is_still_shown_and_checked()
    {
        Study study = Sim.Parse($"{Small}, 'expect': {{ 'metric': 'structure.rungs', 'min': 7 }}");
        CaseResult measured = study.Run(cancellation: TestContext.Current.CancellationToken).Results[0];
        Dictionary<string, double> metrics = new(measured.Phase.Metrics) { ["structure.rungs"] = 7 };
        var result = new StudyResult(study, [measured with { Phase = measured.Phase with { Metrics = metrics } }]);
        Document document = ResultView.Of(result);

        Assert.Equal(Outcome.Held, Assert.Single(result.Checks()).Outcome);
        Assert.Contains("structure.rungs", document.ToCsv());
        Assert.Contains("\"rungs\": 7", document.ToJson());
    }

    [Theory]
    [InlineData("readsPerOpp", "The result has no such metric. Did you mean \"readsPerOp\"?")]
    [InlineData("thruoghput", "The result has no such metric. Did you mean \"throughput\"?")]
    [InlineData("throughput", "The result has no such metric.")]
    public void An_expectation_of_a_missing_metric_runs_and_says_what_may_be_meant(string name, string absence)
    {
        Study study = Sim.Parse($"{Small}, 'expect': {{ 'metric': '{name}', 'min': 0 }}");
        StudyResult result = study.Run(cancellation: TestContext.Current.CancellationToken);

        Assert.Equal(absence, Assert.Single(result.Checks()).Absence);
    }

    private static IEnumerable<JsonNode> ResultsIn(string file) =>
        JsonNode.Parse(File.ReadAllText(file))!["results"]!.AsArray().OfType<JsonNode>();

    private static List<string> DottedNames(JsonNode? figures, string prefix = "")
    {
        List<string> names = [];
        foreach ((string key, JsonNode? value) in figures as JsonObject ?? [])
        {
            names.AddRange(value is JsonObject ? DottedNames(value, $"{prefix}{key}.") : [prefix + key]);
        }

        return names;
    }
}
