namespace IndexSim.Tests;

/// <summary>
/// Runs the scripts beside this file. A script is a list of blocks with blank lines between them. A block is a comment,
/// or a command with its expected output under a line of four dashes. <c>scripts/update-golden.sh</c> fills that in.
/// </summary>
/// <remarks>
/// <c>define SETTINGS</c> starts a tree, with a run on each line below it. <c>flush FILES</c> adds a run,
/// <c>pick</c> starts a compaction, and <c>finish</c> completes the oldest one.
/// </remarks>
public class CompactionScriptTests
{
    private const string Divider = "\n----";
    private static readonly string Folder = Path.Combine(Shell.Repository, "tests", "Compaction", "scripts");

    private ScriptedTree? _tree;

    public static TheoryData<string> Scripts => [.. Directory.GetFiles(Folder).Select(path => Path.GetFileName(path))];

    [Theory]
    [MemberData(nameof(Scripts))]
    public void A_script_prints_what_it_expects(string script)
    {
        string path = Path.Combine(Folder, script);
        string[] blocks = File.ReadAllText(path).TrimEnd().Split("\n\n");

        Snapshot.Match(path, string.Join("\n\n", blocks.Select(WithOutput)) + "\n");
    }

    private string WithOutput(string block)
    {
        string input = block.Split(Divider)[0];
        string[] lines = [.. input.Split('\n').Where(line => !line.StartsWith('#'))];
        if (lines.Length == 0)
        {
            return input;
        }

        string? output = Execute(command: lines[0].Split(' ', 2), body: lines[1..]);
        return output is null ? input : $"{input}{Divider}\n{output}";
    }

    private string? Execute(string[] command, string[] body)
    {
        switch (command)
        {
            case ["define", var settings]:
                _tree = new ScriptedTree(settings, body);
                return null;
            case ["flush", var files]:
                _tree!.Flush(files);
                return _tree.ToString();
            case ["pick"]:
                return _tree!.Pick();
            case ["finish"]:
                _tree!.Finish();
                return _tree.ToString();
            default:
                throw new FormatException($"\"{command[0]}\" is not a command.");
        }
    }
}
