namespace IndexSim.Tests;

public class PostgresCaptureTests
{
    private const double Page = 8192;

    private readonly List<string[][]> _results = Captures.Results("postgres-15.txt");

    // Each figure is the rise of a counter between the two snapshots, or the sum of a few.
    [Theory]
    [InlineData("postgres-15.txt", 45.06, 131_177, 6_266 + 22_400 + 38_053, 303_853_661)]
    [InlineData("postgres-17.txt", 60.08, 60_379 + 18_932, 50_027 + 954, 339_937_640)]
    [InlineData("postgres-18.txt", 60.08, 60_092 + 18_926, 49_941 + 935, 347_705_260)]
    public void Two_snapshots_give_the_rates_between_them(string name, double seconds, int misses, int pages, int log)
    {
        ImportRun import = ImportRun.Of(Captures.Read(name));
        Sim.Near(misses / seconds, import.PerSecond("readsPerOp"), 0.003);
        Sim.Near(((pages * Page) + log) / seconds, import.PerSecond("bytesWrittenPerOp"), 0.003);
        import.HasSettings("cacheSize=33554432");
    }

    [Fact]
    public void Each_table_has_its_own_calls_and_misses()
    {
        ImportRun import = Captures.Import(_results);
        const double Updates = 28_654 - 14_345;
        Sim.Near(Updates / 45.06, import.RateOf("update t1"), 0.003);
        Sim.Near((114_392 - 57_378 - Updates) / 45.06, import.RateOf("get t1"), 0.003);
        Sim.Near((14_894 - 6_540) / 45.06, import.PerSecond("tables.t1.indexReadsPerOp"), 0.003);
    }

    [Theory]
    [InlineData("postgres-15.txt", "expanded")]
    [InlineData("postgres-15.txt", "csv")]
    [InlineData("postgres-17.txt", "unaligned")]
    [InlineData("postgres-18.txt", "expanded")]
    [InlineData("postgres-18.txt", "csv")]
    public void Every_layout_gives_the_same_scenario_in_one_file_or_in_many_in_any_order(string name, string layout)
    {
        List<string[][]> results = Captures.Results(name);
        string aligned = ImportRun.Of(Captures.Read(name)).Scenario.ToJsonString();
        Assert.Equal(aligned, ImportRun.Of(Captures.Print(layout, results)).Scenario.ToJsonString());
        Assert.Equal(aligned, Captures.Import(Enumerable.Reverse(results), layout).Scenario.ToJsonString());
    }

    [Fact]
    public void One_snapshot_is_a_mean_since_the_counters_were_reset()
    {
        ImportRun import = Captures.Import(_results.Take(8));
        Sim.Near(551_450_133 / 38.52, import.PerSecond("writtenPerOp.wal"), 0.003);
        Assert.Contains("There is one snapshot", import.Notes, StringComparison.Ordinal);
    }

    [Theory]
    [InlineData("pg_postmaster_start_time", "2026-12-31 21:18:20+00", "restarted")]
    [InlineData("wal_bytes", "100", "restarted")]
    [InlineData("datname", "another", "two different servers")]
    [InlineData("now", "last Tuesday", "should hold a time")]
    public void A_second_snapshot_that_cannot_follow_the_first_is_refused(string column, string value, string cause)
    {
        _results.Last(result => result.Has(column)).Set(column, value);
        Assert.Contains(cause, Captures.Refusal(_results), StringComparison.Ordinal);
    }

    [Fact]
    public void An_idle_server_is_refused()
    {
        List<string[][]> later = Captures.Results("postgres-15.txt")[2..8];
        later.ForEach(result => result.Set("now", "2026-12-31 21:30:00+00"));
        Assert.Contains("was idle", Captures.Refusal([.. _results.Take(8), .. later]), StringComparison.Ordinal);
    }

    [Fact]
    public void A_pool_that_is_filling_only_bounds_the_misses()
    {
        _results[0].Set("shared_buffers", "1048576");
        ImportRun import = Captures.Import(_results);
        Assert.Contains("still filling", import.Notes, StringComparison.Ordinal);
        Assert.NotNull(import.Expected("readsPerOp")["max"]);
    }

    [Theory]
    [InlineData("checkpoints_req", "7", "Fewer than 2 checkpoints")]
    [InlineData("autovacuum_count", "2", "Vacuum or analyze ran, and may have caused up to 67%")]
    public void A_capture_that_may_mislead_gets_a_note(string column, string value, string note)
    {
        Assert.DoesNotContain(note, Captures.Import(_results).Notes, StringComparison.Ordinal);
        _results.Last(result => result.Has(column)).Set(column, value);
        Assert.Contains(note, Captures.Import(_results).Notes, StringComparison.Ordinal);
    }

    [Theory]
    [InlineData("setting", "FROM pg_settings")]
    [InlineData("reltuples", "FROM pg_class")]
    [InlineData("wal_bytes", "FROM pg_stat_wal")]
    [InlineData("n_tup_ins", "FROM pg_stat_user_tables")]
    [InlineData("heap_blks_read", "FROM pg_statio_user_tables")]
    public void What_is_missing_is_listed_with_its_query(string sign, string query)
    {
        ImportRun import = Captures.Import(_results.Where(result => !result.Has(sign)));
        Assert.Contains(import.Report.Needed, line => line.Contains(query, StringComparison.Ordinal));
    }

    [Theory]
    [InlineData("postgres-18.txt")]
    [InlineData("mariadb-10.11.txt")]
    public void Files_of_two_servers_are_refused(string other)
    {
        (string, string)[] files = [("a", Captures.Read("postgres-15.txt")), ("b", Captures.Read(other))];
        string message = Assert.Throws<InputException>(() => ImportRun.Of(files)).Message;
        Assert.Contains("two different servers", message, StringComparison.Ordinal);
    }

    [Fact]
    public void A_capture_in_another_folder_adds_the_misses_at_its_cache()
    {
        string small = Captures.Read("postgres-15.txt");
        _results[0].Set("shared_buffers", "8192");
        ImportRun import = ImportRun.Of(("a/capture", small), ("b/capture", Captures.Print("csv", _results)));
        Assert.Equal([64 * Size.MiB], import.Study.Scenario.Expect.Select(one => one.Cache).OfType<long>());
    }

    [Fact]
    public void A_folder_and_its_files_named_one_by_one_give_the_same_and_strays_are_listed()
    {
        using var shell = new Shell();
        string[] files =
        [
            shell.Write("capture", Captures.Read("postgres-15.txt")),
            shell.Write("todo.txt", "Buy a drive."),
        ];
        (int exit, string output, string error) = Shell.Run(["import", .. files]);
        Assert.Equal(0, exit);
        Assert.Equal(Shell.Run("import", shell.PathOf("")).Out, output);
        Assert.Matches("ignored: .*todo.txt", error);
        Assert.Contains("looks like monitoring output", Shell.Run("run", files[0]).Error, StringComparison.Ordinal);
    }
}
