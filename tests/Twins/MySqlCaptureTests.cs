namespace IndexSim.Tests;

public class MySqlCaptureTests
{
    private const string MariaDb = "mariadb-10.11.txt";

    private readonly List<string[][]> _results = Captures.Results(MariaDb);

    private string[][] First => _results.First(result => result.Has("Uptime"));

    private string[][] Second => _results.Last(result => result.Has("Uptime"));

    [Fact]
    public void Two_snapshots_give_the_rates_between_them()
    {
        ImportRun import = ImportRun.Of(Captures.Read(MariaDb));

        // The counters' rises in the 46 seconds between the snapshots.
        const double Pages = 46_393 + 46_022;
        Sim.Near(70_536 / 46.0, import.PerSecond("readsPerOp"), 0.001);
        Sim.Near(((Pages * 16_384) + 21_234_979) / 46, import.PerSecond("bytesWrittenPerOp"), 0.001);
        Sim.Near((29_037 - 14_685) / 46.0, import.RateOf("update t0"), 0.001);
        Sim.Near((14_264 - 7_237) / 46.0, import.RateOf("get t0 by s0"), 0.001);
        Sim.Near((23_321 - 11_670) / 46.0, import.RateOf("insert t1"), 0.001);
        Assert.Equal(411_764 + 300_067, import.Study.Scenario.Data.Rows);
        import.HasSettings("cacheSize=50331648 countsLogPadding=False");
    }

    [Theory]
    [InlineData("tabs")]
    [InlineData("vertical")]
    [InlineData("csv")]
    public void Every_layout_gives_the_same_scenario_in_one_file_or_in_many_in_any_order(string layout)
    {
        string boxed = ImportRun.Of(Captures.Read(MariaDb)).Scenario.ToJsonString();
        Assert.Equal(boxed, ImportRun.Of(Captures.Print(layout, _results)).Scenario.ToJsonString());
        Assert.Equal(boxed, Captures.Import(Enumerable.Reverse(_results), layout).Scenario.ToJsonString());
    }

    [Fact]
    public void One_snapshot_is_a_mean_over_the_uptime()
    {
        _results.Remove(First);
        ImportRun import = Captures.Import(_results);
        Sim.Near(154_659 / 69.0, import.PerSecond("readsPerOp"), 0.001);
        Assert.Contains("means over the server's uptime, which is 69 s", import.Notes, StringComparison.Ordinal);
    }

    [Theory]
    [InlineData("Uptime", "10", "restarted")]
    [InlineData("Innodb_buffer_pool_reads", "5", "restarted")]
    [InlineData("Uptime", "23", "same uptime")]
    [InlineData("Innodb_buffer_pool_pages_total", "8112", "two different servers")]
    [InlineData("Innodb_pages_written", "many", "should hold a number")]
    public void A_second_snapshot_that_cannot_follow_the_first_is_refused(string counter, string value, string cause)
    {
        Second.Set(counter, value);
        Assert.Contains(cause, Captures.Refusal(_results), StringComparison.Ordinal);
    }

    [Fact]
    public void An_idle_server_is_refused()
    {
        string[][] later = [.. First.Select(row => row.ToArray())];
        later.Set("Uptime", "600");
        string[][][] idle = [.. _results.Take(3), First, later];
        Assert.Contains("was idle", Captures.Refusal(idle), StringComparison.Ordinal);
    }

    [Fact]
    public void A_pool_that_is_filling_only_bounds_the_misses()
    {
        First.Set("Innodb_buffer_pool_pages_data", "200");
        Second.Set("Innodb_buffer_pool_reads", $"{84_123 + 2_700}");
        ImportRun import = Captures.Import(_results);
        Assert.Contains("still filling", import.Notes, StringComparison.Ordinal);
        Assert.Null(import.Expected("readsPerOp")["value"]);
        Assert.NotNull(import.Expected("readsPerOp")["max"]);
    }

    [Theory]
    [InlineData("TABLE_ROWS", "information_schema.TABLES")]
    [InlineData("SEQ_IN_INDEX", "information_schema.STATISTICS")]
    [InlineData("COUNT_FETCH", "performance_schema.table_io_waits_summary")]
    [InlineData("sync_binlog", "SHOW GLOBAL VARIABLES")]
    public void What_is_missing_is_listed_with_its_query(string sign, string query)
    {
        ImportRun import = Captures.Import(_results.Where(result => !result.Has(sign)));
        Assert.Contains(import.Report.Needed, line => line.Contains(query, StringComparison.Ordinal));
        Sim.Near(70_536 / 46.0, import.PerSecond("readsPerOp"), 0.001);
    }

    [Fact]
    public void The_reads_of_files_share_the_misses_among_the_tables()
    {
        static string[][] Reads(int times) =>
            [
                ["FILE_NAME", "COUNT_READ"],
                ["/data/ibdata1", $"{100 * times}"],
                ["/data/referee/t0.ibd", $"{600 * times}"],
                ["/data/referee/t1#P#p0.ibd", $"{100 * times}"],
                ["/data/referee/t1#P#p1.ibd", $"{200 * times}"],
            ];
        ImportRun import = Captures.Import([.. _results, Reads(3), Reads(1)]);
        Sim.Near(0.6 * 70_536 / 46, import.PerSecond("tables.t0.readsPerOp"), 0.001);
        Sim.Near(0.3 * 70_536 / 46, import.PerSecond("tables.t1.readsPerOp"), 0.001);
    }

    [Fact]
    public void A_pool_that_turns_over_before_pages_can_be_promoted_gets_a_note()
    {
        Assert.Contains("leaves the pool after about 0.7 s", Captures.Import(_results).Notes, StringComparison.Ordinal);
        _results[0].Set("innodb_old_blocks_time", "500");
        Assert.DoesNotContain("leaves the pool", Captures.Import(_results).Notes, StringComparison.Ordinal);
    }

    [Fact]
    public void No_name_of_a_host_or_a_user_reaches_the_scenario()
    {
        _results[0] =
        [
            .. _results[0],
            ["hostname", "secret-1"],
            ["report_password", "secret-2"],
            ["init_connect", "SET @a = 'secret-3'"],
        ];
        _results[0].Set("log_bin", "/var/log/secret-4-bin");
        ImportRun import = ImportRun.Of(("secret-5/secret-6.txt", Captures.Print("tabs", _results)));
        Assert.DoesNotContain("secret", import.Scenario.ToJsonString(), StringComparison.Ordinal);
        import.HasSettings("binlog=True");
    }

    [Fact]
    public void A_binary_log_that_is_not_counted_leaves_the_bytes_open_above()
    {
        ImportRun import = ImportRun.Of(Captures.Read("mysql-9.6.txt"));
        Assert.Null(import.Expected("bytesWrittenPerOp")["value"]);
        Assert.NotNull(import.Expected("pageWritesPerOp")["value"]);
        Assert.Contains("does not count the bytes of its binary log", import.Notes, StringComparison.Ordinal);
    }

    [Fact]
    public void Hundreds_of_tables_are_joined_into_a_few_with_the_same_rows_and_calls()
    {
        int place = _results.FindIndex(result => result.Has("TABLE_ROWS"));
        IEnumerable<string[]> tables =
            from i in Enumerable.Range(1, 300)
            select new[] { "shop", $"t{i}", "InnoDB", "Dynamic", $"{i * 1000}", $"{i * 200_000}", "0", "NULL" };
        _results[place] = [_results[place][0], .. tables];

        ImportRun import = Captures.Import(_results.Where(result => !result.Has("INDEX_NAME")));

        Assert.Equal(12, import.Scenario["workload"]!["tables"]!.AsArray().Count);
        Assert.Equal(1000 * 300 * 301 / 2, import.Study.Scenario.Data.Rows);
        Sim.Near((123_690 + 11_661) / 46.0, (double)import.Scenario["workload"]!["rate"]!, 0.001);
    }

    [Fact]
    public void A_row_that_the_terminal_wrapped_is_refused()
    {
        string wrapped = Captures
            .Read(MariaDb)
            .Replace("|    78233600 |", "|    78233600 |\n", StringComparison.Ordinal);
        string message = Assert.Throws<InputException>(() => ImportRun.Of(wrapped)).Message;
        Assert.Contains("wrapped or cut short", message, StringComparison.Ordinal);
    }
}
