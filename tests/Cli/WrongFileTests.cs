namespace IndexSim.Tests;

public class WrongFileTests
{
    [Theory]
    [InlineData("import/my.cnf", "a my.cnf, not a scenario. \"indexsim import")]
    [InlineData("import/OPTIONS-leveled", "a RocksDB OPTIONS file")]
    [InlineData("import/postgresql.conf", "a postgresql.conf")]
    [InlineData("import/multi-job-stonewall.json", "fio's output")]
    [InlineData("import/note-before-json.txt", "fio's output")]
    [InlineData("traces/rocksdb.txt", "looks like a trace")]
    public void Another_programs_file_is_named_with_what_takes_it(string fixture, string advice) =>
        AssertRefused(Path.Combine(Shell.Repository, "tests/Fixtures", fixture), advice);

    [Theory]
    [InlineData("# mine\ndata:\n  rows: 5\n", 1, "YAML")]
    [InlineData("PK\u0003\u0004\0\0", 1, "binary")]
    [InlineData("get,k1,100\n", 1_000_000, "looks like a trace")]
    [InlineData("// write_buffer_size\n{ \"seed\": 1\nwrite_buffer_size: 2 }", 1, "not valid JSON")]
    [InlineData("{ \"seed\": 1 }", 1_000_000, "limit of 8 MiB")]
    public void Other_text_is_named_whatever_its_size(string text, int times, string advice)
    {
        using var shell = new Shell();
        AssertRefused(shell.Write("file", string.Concat(Enumerable.Repeat(text, times))), advice);
    }

    [Fact]
    public void A_saved_result_may_be_larger_than_a_scenario()
    {
        using var shell = new Shell();
        string scenario = shell.Scenario("'data': { 'rows': 50 }, 'engines': 'raw', 'run': { 'operations': 50 }");
        string saved = Shell.Run("run", scenario, "--format", "json").Out;
        string large = shell.Write("large.json", saved + new string(' ', InputFile.LargestSize));

        (int exit, string again, _) = Shell.Run("run", large, "--format", "json");

        Assert.Equal((0, saved), (exit, again));
    }

    private static void AssertRefused(string path, string advice)
    {
        (int exit, _, string error) = Shell.Run("run", path);

        Assert.Equal(2, exit);
        Assert.Contains(advice, error);
    }
}
