using System.Text.Json.Nodes;

namespace IndexSim.Tests;

/// <summary>Some files that have been imported, and the scenario that they gave.</summary>
internal sealed record ImportRun(JsonNode Scenario, Study Study, ImportReport Report)
{
    public string Notes => string.Join('\n', Report.Notes);

    public static ImportRun Of(string text) => Of(("file", text));

    public static ImportRun Of(params (string Name, string Text)[] files)
    {
        using var shell = new Shell();
        List<string> paths = [];
        foreach ((string name, string text) in files)
        {
            Directory.CreateDirectory(Path.GetDirectoryName(shell.PathOf(name))!);
            paths.Add(shell.Write(name, text));
        }

        (string json, ImportReport report) = ImportedScenario.From(paths);
        return new ImportRun(JsonNode.Parse(json)!, Study.Parse(json), report);
    }

    /// <summary>A part of the scenario as JSON, with single quotes.</summary>
    public string Json(string section) => Scenario[section]!.ToJsonString().Replace('"', '\'');

    /// <summary>Asserts the first engine's settings, given as in "binlog=True cacheSize=1024".</summary>
    public void HasSettings(string expected)
    {
        object engine = Study.Cases[0].Spec.Engine;
        IEnumerable<string> actual =
            from pair in expected.Split(' ')
            let key = pair.Split('=')[0]
            select FormattableString.Invariant($"{key}={Setting.Find(engine.GetType(), key)!.Get(engine)}");
        Assert.Equal(expected, string.Join(' ', actual));
    }
}
