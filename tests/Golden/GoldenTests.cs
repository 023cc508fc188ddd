using System.Text.Json;
using System.Text.Json.Nodes;
using System.Text.RegularExpressions;

namespace IndexSim.Tests;

/// <summary>
/// Every figure of every golden scenario is what it was, so that a change shows all its effects in its diff.
/// </summary>
public partial class GoldenTests
{
    private static readonly string Folder = Path.Combine(Shell.Repository, "tests", "Golden");
    private static readonly JsonSerializerOptions Indented = new() { WriteIndented = true, NewLine = "\n" };

    public static TheoryData<string> Names => [.. GoldenScenarios.All.Keys];

    [Theory]
    [MemberData(nameof(Names))]
    public void A_result_is_the_same_as_its_snapshot(string name)
    {
        Assert.SkipUnless(OperatingSystem.IsLinux(), "Logarithms and powers differ in the last bit between platforms.");
        Study study = Study.Parse(GoldenScenarios.All[name], Path.Combine(Folder, "golden.json"));

        StudyResult result = study.Run(cancellation: TestContext.Current.CancellationToken);

        Assert.All(result.Results, one => Assert.True(one.IsFinished, string.Join(' ', one.Warnings)));
        Snapshot.Match(Path.Combine(Folder, name + ".json"), Text(result.ToJson()));
    }

    [Fact]
    public void No_snapshot_outlives_its_scenario()
    {
        string[] snapshots = Directory.GetFiles(Folder, "*.json", SearchOption.AllDirectories);

        Assert.Empty(snapshots.Select(NameOf).Except(GoldenScenarios.All.Keys));
    }

    private static string NameOf(string snapshot)
    {
        string relative = Path.GetRelativePath(Folder, snapshot);
        return Path.ChangeExtension(relative, null).Replace('\\', '/');
    }

    // A figure has a line of its own, and a timeline's series shares one.
    private static string Text(JsonObject result)
    {
        string json = result.ToJsonString(Indented).Replace(Shell.Repository, ".", StringComparison.Ordinal);
        return ListOfNumbers().Replace(json, WithoutSpaces) + "\n";
    }

    private static string WithoutSpaces(Match list) => string.Concat(list.Value.Where(c => !char.IsWhiteSpace(c)));

    [GeneratedRegex(@"\[[-+.,0-9E\s]+\]")]
    private static partial Regex ListOfNumbers();
}
