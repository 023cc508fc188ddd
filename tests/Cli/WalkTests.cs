using System.Text.RegularExpressions;
using IndexSim.Studies.Reading;

namespace IndexSim.Tests;

/// <summary>Follows docs/sizing.md from a real server's captures to a memo.</summary>
public sealed class WalkTests : IDisposable
{
    // The twin keeps this scale, so that each command takes seconds.
    private static readonly string[] Small = ["--set", "run.scale=256"];

    private readonly Shell _shell = new();

    public void Dispose() => _shell.Dispose();

    [Fact]
    public void Every_command_of_the_walk_works()
    {
        string page = File.ReadAllText(Path.Combine(Shell.Repository, "docs/sizing.md"));
        Directory.CreateDirectory(_shell.PathOf("captures"));
        _shell.Write("captures/LOG", Captures.Read("rocksdb-11.LOG"));
        List<string> commands = [];
        foreach (Match block in Regex.Matches(page, "```(sh|jsonc)\n(.*?)```", RegexOptions.Singleline))
        {
            if (block.Groups[1].Value == "jsonc")
            {
                AddKeys(block.Groups[2].Value);
                continue;
            }

            commands.AddRange(block.Groups[2].Value.Trim().Split('\n').Select(Run));
        }

        Assert.Equal(["import", "fit", "forecast", "tune", "forecast", "size"], commands);
        Assert.Contains(
            "was set to agree with the server",
            File.ReadAllText(_shell.PathOf("memo.html")),
            StringComparison.Ordinal
        );
    }

    private string Run(string line)
    {
        string[] words =
        [
            .. line.Split(' ')
                .Skip(1)
                .Select(word => Regex.IsMatch(word, @"^captures$|\.(json|html)$") ? _shell.PathOf(word) : word),
        ];
        (int exit, string output, string error) = Shell.Run([.. words, .. words[0] == "fit" ? Small : []]);
        Assert.True(exit == 0, $"{line}\n{output}\n{error}");
        return words[0];
    }

    private void AddKeys(string keys)
    {
        var origin = new Origin("shop.json");
        Node twin = NodeParser.Parse(File.ReadAllText(_shell.PathOf("shop.json")), origin);
        _shell.Write("shop.json", twin.Under(NodeParser.Parse($"{{{keys}}}", origin)).ToJson()!.ToJsonString());
    }
}
