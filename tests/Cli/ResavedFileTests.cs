using System.Text;
using IndexSim.Workloads.Traces;

namespace IndexSim.Tests;

/// <summary>Files that have been through an editor, a shell or a data frame.</summary>
public class ResavedFileTests
{
    [Theory]
    [InlineData("utf-8")]
    [InlineData("utf-16")]
    public void A_scenario_as_Windows_saves_it_is_the_same_scenario(string encoding)
    {
        using var shell = new Shell();
        string typed = Sim.Json(
            "// mine\r\n'Data': { 'ROWS': '1,000,000', 'value_size': '1 kib', },\r\n'Run': { 'duration': '80µs' },\r\n"
        );
        File.WriteAllText(shell.PathOf("typed.json"), typed, Encoding.GetEncoding(encoding));

        Assert.Equal(
            Sim.Parse("'data': { 'rows': 1e6, 'valueSize': 1024 }, 'run': { 'duration': '80us' }")
                .Resolved()
                .ToJsonString(),
            Study.Load(shell.PathOf("typed.json")).Resolved().ToJsonString()
        );
    }

    [Theory]
    [InlineData("0,k1,2,10,1,set,0,")]
    [InlineData("0,k1,2,10,1,set,")]
    [InlineData("0.0,k1,2.0,10.0,1.0,set,0.0")]
    public void A_Twitter_trace_is_the_same_trace(string line)
    {
        using var shell = new Shell();

        Assert.Equal(
            TraceReader.Read(shell.Write("clean.csv", "0,k1,2,10,1,set,0")),
            TraceReader.Read(shell.Write("resaved.csv", line))
        );
    }

    [Theory]
    [InlineData("")]
    [InlineData("\u00EF\u00BB\u00BF")]
    public void An_older_encoding_is_named_with_the_line_that_it_spoils(string byteOrderMark)
    {
        using var shell = new Shell();
        string text = byteOrderMark + Sim.Json("\r// Größe\r'name': 'Größe'");
        File.WriteAllBytes(shell.PathOf("old.json"), Encoding.Latin1.GetBytes(text));

        Assert.Contains("old.json:3: This line is not valid UTF-8", Shell.Run("check", shell.PathOf("old.json")).Error);
    }

    [Fact]
    public void A_replacement_character_that_was_saved_as_such_is_text()
    {
        using var shell = new Shell();

        Assert.Equal("Gr\uFFFDe", Study.Load(shell.Scenario("'name': 'Gr\uFFFDe'")).Title);
    }

    [Fact]
    public void Lines_that_end_in_a_carriage_return_are_counted() =>
        Assert.Equal(3, Assert.Throws<InputException>(() => Sim.Parse("\r\r'seed': 'x'")).Problems[0].Origin.Line);

    [Fact]
    public void A_problem_in_a_results_scenario_has_its_own_line()
    {
        using var shell = new Shell();
        string file = shell.Write(
            "result.json",
            Sim.Json("'formatVersion': 1, 'results': [],\n'scenario': {\n'seed': 'x' }")
        );

        Assert.Equal(
            3,
            Assert.Single(Assert.Throws<InputException>(() => StudyResult.Load(file)).Problems).Origin.Line
        );
    }
}
