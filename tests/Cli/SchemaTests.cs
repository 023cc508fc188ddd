using System.Text.Json;
using System.Text.Json.Nodes;
using Json.Schema;

namespace IndexSim.Tests;

public class SchemaTests
{
    private static readonly string Text = Shell.Run("schema").Out;
    private static readonly JsonSchema Schema = JsonSchema.FromText(Text);

    [Fact]
    public void The_published_schema_is_current()
    {
        string published = File.ReadAllText(Path.Combine(Shell.Repository, "docs", "scenario.schema.json"));

        Assert.True(published == Text, "Run scripts/update-reference.sh.");
    }

    [Fact]
    public void It_is_a_valid_draft_7_schema() =>
        Assert.True(MetaSchemas.Draft7.Evaluate(JsonNode.Parse(Text)).IsValid);

    [Fact]
    public void Every_bundled_scenario_fits_it() =>
        Assert.Empty(Bundle.Scenarios.Where(scenario => !Fits(scenario.Text)).Select(scenario => scenario.Name));

    [Fact]
    public void What_new_prints_for_any_type_fits_it() =>
        Assert.Empty(
            new Registry()
                .Components.Where(component => !Fits(Shell.Run("new", component.Name).Out))
                .Select(component => component.Name)
        );

    [Theory]
    [InlineData("'engines': 'lsm-leveld'")]
    [InlineData("'engines': [{ 'type': 'innodb', 'fanout': 4 }]")]
    [InlineData("'engines': [{ 'type': 'rocksdb', 'fanout': 1 }]")]
    [InlineData("'engines': [{ 'fanout': 4 }]")]
    [InlineData("'devices': { 'type': 'hdd', 'logDevice': { 'type': 'nvme-ssd', 'rpm': 7200 } }")]
    [InlineData("'workload': { 'mix': { 'gett': 1 } }")]
    [InlineData("'workload': { 'type': 'linkbench', 'theta': 0.5 }")]
    [InlineData("'run': { 'duration': 60 }")]
    [InlineData("'rows': 1000")]
    public void It_marks_what_the_reader_refuses(string body)
    {
        Assert.Throws<InputException>(() => Sim.Parse(body));
        Assert.False(Fits(Sim.Json(body)));
    }

    private static bool Fits(string scenario)
    {
        var options = new JsonDocumentOptions
        {
            AllowTrailingCommas = true,
            CommentHandling = JsonCommentHandling.Skip,
        };
        return Schema.Evaluate(JsonNode.Parse(scenario, documentOptions: options)).IsValid;
    }
}
