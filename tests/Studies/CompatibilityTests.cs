using System.Text.Json.Nodes;

namespace IndexSim.Tests;

/// <summary>Files saved by the first release of format 1 still open, whole.</summary>
public class CompatibilityTests
{
    private const string CorrectedInInnoDb =
        "undoExpansion undoRowOverhead undoTransactionOverhead purgeBatch pageOverhead secondaryLoadFill "
        + "checkpointAge logRecordOverhead logCommitOverhead";

    private static readonly string Folder = Path.Combine(Shell.Repository, "tests", "Fixtures", "format-1");
    private static readonly string SavedResult = Path.Combine(Folder, "result.json");
    private static readonly JsonNode Saved = JsonNode.Parse(File.ReadAllText(SavedResult))!;

    [Fact]
    public void A_result_opens_with_every_figure()
    {
        Assert.True(JsonNode.DeepEquals(Saved["results"], StudyResult.Load(SavedResult).ToJson()["results"]));
        Assert.Contains("<svg", Shell.Run("report", SavedResult).Out);
    }

    // The first release's innodb preset had defaults that the real server does not. A scenario that names the
    // preset gets the right ones, while a saved result states every setting and so keeps its own.
    [Theory]
    [InlineData("scenario.json", CorrectedInInnoDb)]
    [InlineData("result.json", "")]
    public void A_scenario_keeps_its_meaning_and_its_results_keep_their_fields(string file, string corrected)
    {
        StudyResult result = Study
            .Load(Path.Combine(Folder, file))
            .Run(cancellation: TestContext.Current.CancellationToken);
        JsonObject now = result.ToJson();

        // A CPU time that the scenario leaves out is now each engine's own.
        bool IsNotAutomaticCpu((string Path, string Value) leaf) =>
            corrected.Length == 0 || !leaf.Path.StartsWith(".host.cpu.", StringComparison.Ordinal);
        Assert.Equal(
            corrected.Split(' ', StringSplitOptions.RemoveEmptyEntries).Select(key => $".engines[0].{key}"),
            Leaves(Saved["scenario"]).Except(Leaves(now["scenario"])).Where(IsNotAutomaticCpu).Select(leaf => leaf.Path)
        );
        Assert.Empty(
            Leaves(Saved["results"]).Select(leaf => leaf.Path).Except(Leaves(now["results"]).Select(leaf => leaf.Path))
        );
        Assert.Equal([Outcome.Held, Outcome.Held, Outcome.Held], result.Checks().Select(check => check.Outcome));
    }

    // How many warnings, levels or causes of writes there are is a finding, and no part of the format.
    private static IEnumerable<(string Path, string Value)> Leaves(JsonNode? node, string path = "") =>
        node switch
        {
            JsonObject members when !path.EndsWith(".writtenPerOp", StringComparison.Ordinal) => members.SelectMany(
                member => Leaves(member.Value, $"{path}.{member.Key}")
            ),
            JsonArray items when !path.EndsWith(".warnings", StringComparison.Ordinal) => items.SelectMany(
                (item, i) => Leaves(item, path.EndsWith(".levels", StringComparison.Ordinal) ? path : $"{path}[{i}]")
            ),
            _ => [(path, node?.ToJsonString() ?? "null")],
        };
}
