using System.Diagnostics;
using System.Runtime.Versioning;

namespace IndexSim.Tests;

/// <summary>No output takes the place of a file that was read, or leaves anything beside it.</summary>
[UnsupportedOSPlatform("windows")]
public sealed class OverwriteTests : IDisposable
{
    private const string Small = "'data': { 'rows': 100 }, 'engines': 'raw', 'run': { 'operations': 100 }";

    private readonly Shell _shell = new();

    public static MatrixTheoryData<string, string> CommandsAndInputs =>
        new(
            ["run", "size", "check", "explain", "validate", "five-minute"],
            ["scenario.json", "trace.csv", "swept.csv", "drive.json", "inner.json"]
        );

    [Theory]
    [MemberData(nameof(CommandsAndInputs))]
    public void No_file_that_a_scenario_leads_to_is_overwritten(string command, string input) =>
        AssertKept(_shell.PathOf(input), command, ScenarioWithFiles(), "--output", _shell.PathOf(input));

    [Fact]
    public void A_report_is_held_to_the_same_rule() =>
        AssertKept(_shell.PathOf("trace.csv"), "run", ScenarioWithFiles(), "--report", _shell.PathOf("trace.csv"));

    [Fact]
    public void A_device_file_from_the_command_line_is_an_input()
    {
        string drive = _shell.Write("drive.json", Sim.Json("'type': 'simple'"));

        AssertKept(drive, "run", _shell.Scenario(Small), "--set", $"devices={drive}", "-o", drive);
        AssertKept(drive, "device", drive, "-o", drive);
    }

    [Fact]
    public void Results_shards_and_imported_files_are_inputs()
    {
        string shard = _shell.PathOf("shard.json");
        string options = _shell.Write("my.cnf", "[mysqld]\ninnodb_buffer_pool_size = 1G\n");
        Shell.Run("run", _shell.Scenario(Small), "--shard", "1/1", "-o", shard);

        AssertKept(shard, "merge", shard, "--report", shard);
        AssertKept(shard, "report", shard, "-o", shard);
        AssertKept(options, "import", options, "-o", options);
    }

    [Fact]
    public void An_input_is_known_through_linked_folders()
    {
        string scenario = _shell.Scenario(Small);
        Directory.CreateDirectory(_shell.PathOf("a/b"));
        Directory.CreateSymbolicLink(_shell.PathOf("here"), ".");
        Directory.CreateSymbolicLink(_shell.PathOf("deep"), "a/b");
        File.CreateSymbolicLink(_shell.PathOf("a/b/up.json"), "../../scenario.json");

        AssertKept(scenario, "run", scenario, "-o", _shell.PathOf("here/here/scenario.json"));
        AssertKept(scenario, "run", scenario, "-o", _shell.PathOf("deep/up.json"));
        AssertKept(scenario, "run", _shell.PathOf("deep/up.json"), "-o", scenario);
    }

    [Fact]
    public void Two_outputs_cannot_be_one_file()
    {
        Directory.CreateSymbolicLink(_shell.PathOf("here"), ".");
        string[] outputs = ["-o", _shell.PathOf("out"), "--report", _shell.PathOf("here/out")];

        Assert.Contains("name the same file", Shell.Run(["run", _shell.Scenario(Small), .. outputs]).Error);
        Assert.False(File.Exists(_shell.PathOf("out")));
    }

    [Fact]
    public void An_output_keeps_its_mode()
    {
        const UnixFileMode Private = UnixFileMode.UserRead | UnixFileMode.UserWrite;
        string output = _shell.Write("out.csv", "old");
        File.SetUnixFileMode(output, Private);

        Assert.Equal(0, Shell.Run("run", _shell.Scenario(Small), "-o", output).Exit);
        Assert.Equal(Private, File.GetUnixFileMode(output));
    }

    [Fact]
    public void A_dead_processes_draft_is_removed_and_other_files_stay()
    {
        string stale = _shell.Write("out.csv.12345.tmp", "half");
        string other = _shell.Write("out.csv.mine.tmp", "notes");
        using FileStream live = File.Open(
            _shell.PathOf("out.csv.7.tmp"),
            FileMode.CreateNew,
            FileAccess.Write,
            FileShare.Delete
        );

        Assert.Equal(0, Shell.Run("run", _shell.Scenario(Small), "-o", _shell.PathOf("out.csv")).Exit);
        Assert.False(File.Exists(stale));
        Assert.Equal([live.Name, other], Directory.GetFiles(_shell.PathOf(""), "*.tmp").Order(StringComparer.Ordinal));
    }

    [Fact]
    public void Sigterm_ends_a_run_as_Ctrl_C_does()
    {
        string scenario = _shell.Scenario("'data': { 'rows': 100 }, 'engines': 'raw', 'run': { 'operations': '10B' }");
        string output = _shell.Write("out.json", "old");
        string program = Path.Combine(AppContext.BaseDirectory, "indexsim.dll");
        var start = new ProcessStartInfo("dotnet", [program, "run", scenario, "-o", output])
        {
            RedirectStandardError = true,
        };
        using Process run = Process.Start(start)!;

        // The warning of a long run comes once the output has been tried.
        Assert.Contains("A case may simulate", run.StandardError.ReadLine());
        using Process kill = Process.Start("sh", ["-c", $"kill -TERM {run.Id}"]);

        Assert.Contains("Interrupted", run.StandardError.ReadToEnd());
        run.WaitForExit();
        Assert.Equal(130, run.ExitCode);
        Assert.Equal("old", File.ReadAllText(output));
        Assert.Empty(Directory.GetFiles(_shell.PathOf(""), "*.tmp"));
    }

    public void Dispose() => _shell.Dispose();

    private static void AssertKept(string input, params string[] command)
    {
        string before = File.ReadAllText(input);
        (int exit, _, string error) = Shell.Run(command);

        Assert.Contains("would overwrite the input", error);
        Assert.Equal(2, exit);
        Assert.Equal(before, File.ReadAllText(input));
    }

    private string ScenarioWithFiles()
    {
        _shell.Write("trace.csv", "get,a\nput,b\n");
        _shell.Write("swept.csv", "get,c\n");
        _shell.Write("drive.json", Sim.Json("'type': 'inner.json'"));
        _shell.Write("inner.json", Sim.Json("'type': 'simple', 'price': 100, 'capacity': '1GB'"));
        return _shell.Scenario(
            """
            'workload': { 'type': 'trace', 'file': 'trace.csv' }, 'engines': 'btree', 'devices': 'drive.json',
            'sweep': { 'workload.file': ['trace.csv', 'swept.csv'] },
            'requirements': { 'rate': 10 }, 'expect': { 'metric': 'throughput', 'min': 0 }
            """
        );
    }
}
