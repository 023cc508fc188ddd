using System.Diagnostics;
using System.Globalization;
using CsvHelper;
using IndexSim.Cli;
using IndexSim.Cli.Output;

namespace IndexSim.Tests;

/// <summary>Output files are replaced in one step, and users' text stays text.</summary>
public sealed class OutputTests : IDisposable
{
    private const string Small = "'data': { 'rows': 100 }, 'run': { 'operations': 100 }";

    private readonly Shell _shell = new();

    [Fact]
    public void The_file_behind_a_link_is_replaced_and_the_link_stays()
    {
        string real = _shell.Write("real.csv", "old");
        string link = File.CreateSymbolicLink(_shell.PathOf("link.csv"), real).FullName;
        using var reader = new StreamReader(
            File.Open(real, FileMode.Open, FileAccess.Read, FileShare.ReadWrite | FileShare.Delete)
        );

        Assert.Equal(0, Shell.Run("run", _shell.Scenario(Small), "-o", link).Exit);
        Assert.Equal("old", reader.ReadToEnd());
        Assert.StartsWith("engine,", File.ReadAllText(real));
        Assert.Equal(real, new FileInfo(link).LinkTarget);
    }

    [Fact]
    public void The_input_is_not_overwritten_through_a_link()
    {
        string scenario = _shell.Scenario(Small);
        string link = File.CreateSymbolicLink(_shell.PathOf("link.json"), scenario).FullName;

        Assert.Contains("would overwrite the input", Shell.Run("run", scenario, "-o", link).Error);
        Assert.Equal(Sim.Json(Small), File.ReadAllText(scenario));
    }

    [Theory]
    [InlineData("--output")]
    [InlineData("--report")]
    public void A_path_that_cannot_be_written_is_refused_before_the_run(string flag)
    {
        // A run that had started would end as interrupted.
        (int exit, _, string error) = Shell.Run(
            new CancellationToken(canceled: true),
            "run",
            _shell.Scenario(Small),
            flag,
            _shell.PathOf("missing/out")
        );

        Assert.Equal(2, exit);
        Assert.Contains("Its folder does not exist", error);
    }

    [Fact]
    public void An_html_output_is_the_report()
    {
        Assert.Equal(0, Shell.Run("run", _shell.Scenario(Small), "-o", _shell.PathOf("out.html")).Exit);
        Assert.StartsWith("<!DOCTYPE html>", File.ReadAllText(_shell.PathOf("out.html")));
    }

    [Theory]
    [InlineData("table")]
    [InlineData("json")]
    public void A_full_disk_behind_standard_output_is_a_message(string format)
    {
        using var full = new StreamWriter(new FullStream());
        using var error = new StringWriter();
        full.AutoFlush = true;

        Assert.Equal(
            2,
            App.Run(
                ["list", "-f", format],
                new Terminal(Terminal.Plain(full), Terminal.Plain(error)),
                CancellationToken.None
            )
        );
        Assert.Contains("standard output: Cannot write", error.ToString());
    }

    [Fact]
    public void A_long_run_on_a_small_table_is_announced() =>
        Assert.Contains("takes minutes", Shell.Run("check", "starter", "--set", "data.rows=100k").Error);

    [Fact]
    public void A_merge_that_never_ran_is_not_measured()
    {
        string scenario = _shell.Scenario(
            "'data': { 'rows': '5k' }, 'engines': 'lsm-leveled', 'run': { 'warmup': 0, 'operations': 100 }"
        );

        Assert.DoesNotContain("Infinity", Shell.Run("explain", scenario).Out);
    }

    [Fact]
    public void A_name_is_no_formula_markup_or_escape_sequence()
    {
        string scenario = _shell.Scenario(Small + @", 'engines': { 'type': 'raw', 'name': '=1|[b]<i>\u001b\u202e' }");
        using var csv = new CsvParser(
            new StringReader(Shell.Run("run", scenario, "-f", "csv").Out),
            CultureInfo.InvariantCulture
        );

        Assert.True(csv.Read() && csv.Read());
        Assert.Equal("'=1|[b]<i>  ", csv[0]);
        Assert.Contains(@"| =1\|\[b\]\<i\>   |", Shell.Run("run", scenario, "-f", "markdown").Out);
        Assert.Contains("=1|[b]<i>  ", Shell.Run("run", scenario).Out);
    }

    [Theory]
    [InlineData("Solidigm D5-P5430 7.68TB")]
    [InlineData("Samsung PM9A3 enterprise NVMe drive of 3.84TB in the second rack")]
    [InlineData("SAMSUNG_MZQL23T8HCLS-00A07_S64HNE0R800000_in_the_second_rack")]
    public void A_long_name_breaks_no_word_or_number_of_a_table(string name)
    {
        string scenario = _shell.Scenario($"{Small}, 'devices': {{ 'type': 'nvme-ssd', 'name': '{name}' }}");
        string[] whole = Shell.Run("run", scenario, "-f", "markdown").Out.Replace("\\", "").Split();

        Assert.Empty(Shell.Run("run", scenario).Out.Split().Except(whole));
    }

    [Fact]
    public void Running_out_of_memory_is_a_message()
    {
        string scenario = _shell.Scenario(
            "'data': { 'rows': '50M' }, 'engines': 'btree-clustered', 'run': { 'scale': 1 }"
        );
        var start = new ProcessStartInfo(
            "dotnet",
            [Path.Combine(AppContext.BaseDirectory, "indexsim.dll"), "run", scenario]
        )
        {
            RedirectStandardError = true,
        };
        start.Environment["DOTNET_GCHeapHardLimit"] = "0x4000000";
        using Process process = Process.Start(start)!;

        Assert.Contains("Set a larger run.scale", process.StandardError.ReadToEnd());
        process.WaitForExit();
        Assert.Equal(1, process.ExitCode);
    }

    public void Dispose() => _shell.Dispose();

    private sealed class FullStream : MemoryStream
    {
        public override void Write(ReadOnlySpan<byte> buffer) => throw new IOException("No space left on device");
    }
}
