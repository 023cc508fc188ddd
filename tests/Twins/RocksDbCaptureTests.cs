using System.Text.Json.Nodes;
using System.Text.RegularExpressions;

namespace IndexSim.Tests;

public class RocksDbCaptureTests
{
    private const string OldHeader = """
        2016/09/01-10:00:00.000001 7f01 RocksDB version: 4.9.0
        2016/09/01-10:00:00.000002 7f01 --------------- Options for column family [default]:
        2016/09/01-10:00:00.000003 7f01        Options.write_buffer_size: 67108864

        """;

    private readonly string _log = Captures.Read("rocksdb-11.LOG");

    [Fact]
    public void Two_dumps_give_the_rates_between_them()
    {
        ImportRun import = ImportRun.Of(_log);
        const double Written = 178_804_200.0 - 149_192_424 + 471_290_368 - 377_872_896 + 287_763_754 - 268_965_554;
        Sim.Near((770_208 - 637_092) / 40.0, import.PerSecond("readsPerOp"), 0.001);
        Sim.Near(Written / 40, import.PerSecond("bytesWrittenPerOp"), 0.001);
    }

    // The LOG is of 400,000 rows of 16 + 300 B and 500,000 of 24 + 60 B, with 8,000 calls a second in a known mix.
    [Fact]
    public void Column_families_get_their_sizes_and_their_shares_of_the_calls()
    {
        ImportRun import = ImportRun.Of(_log);
        JsonNode table = import.Scenario["workload"]!["tables"]!
            .AsArray()
            .Single(one => (string?)one!["name"] == "default")!;
        Assert.Equal((16, 300), ((int)table["keySize"]!, (int)table["valueSize"]!));
        Sim.Near(900_000, import.Study.Scenario.Data.Rows, 0.05);
        Sim.Near(0.40 * 8000, import.RateOf("get default"), 0.05);
        Sim.Near(0.25 * 8000, import.RateOf("put default"), 0.05);
        Sim.Near(0.10 * 8000, import.RateOf("put index 1"), 0.05);
    }

    [Fact]
    public void Dumps_from_before_a_restart_are_left_out()
    {
        ImportRun import = ImportRun.Of(
            _log.Replace("Uptime(secs): 50.1", "Uptime(secs): 5000.1", StringComparison.Ordinal)
        );
        Assert.Contains("restarted before this dump", import.Notes, StringComparison.Ordinal);
        Assert.Contains("There is one snapshot", import.Notes, StringComparison.Ordinal);
        Sim.Near(770_208 / 90.1, import.PerSecond("readsPerOp"), 0.001);
    }

    [Fact]
    public void Without_tickers_the_twin_only_writes_and_says_so()
    {
        ImportRun import = ImportRun.Of(Regex.Replace(_log, "^ *rocksdb.* COUNT : .*\n", "", RegexOptions.Multiline));
        Assert.Contains(import.Report.Needed, line => line.Contains("CreateDBStatistics", StringComparison.Ordinal));
        Sim.Near(3.38 * Size.MiB, import.PerSecond("bytesWrittenPerOp"), 0.1);
    }

    [Fact]
    public void The_old_layout_has_sizes_in_megabytes_and_the_database_last()
    {
        ImportRun import = ImportRun.Of(
            OldHeader + OldDump(uptime: 600, written: 6, "2.00") + OldDump(1200, 18, "2.00")
        );
        Sim.Near(1200 * Size.MiB, (double)import.Expected("databaseSize")["value"]!, 0.001);
        Sim.Near(10_000, import.RateOf("put default"), 0.001);
        Sim.Near((12.0 * Size.GiB / 600) + (2 * Size.MiB), import.PerSecond("bytesWrittenPerOp"), 0.001);
    }

    [Fact]
    public void An_idle_database_gives_only_its_options()
    {
        string dump = OldDump(uptime: 600, written: 0, "0.00").Replace("6000K", "0", StringComparison.Ordinal);
        ImportRun import = ImportRun.Of(OldHeader + dump);
        Assert.Contains("idle", import.Notes, StringComparison.Ordinal);
        Assert.Null(import.Scenario["expect"]);
    }

    private static string OldDump(int uptime, int written, string rate) =>
        $"""
            2016/09/01-10:10:00.000001 7f02 [WARN] ------- DUMPING STATS -------
            ** Compaction Stats [default] **
            Level    Files   Size(MB) Score Read(GB)  Rn(GB) Rnp1(GB) Write(GB) Wnew(GB) Moved(GB) W-Amp
            --------------------------------------------------------------------------------------------
              L1      4/0     200.00   0.8      2.0     1.0      1.0       2.0      1.0       0.0   2.0
              L2     16/1    1000.00   0.4      3.0     1.0      2.0       3.0      1.0       0.0   3.0
             Sum     20/1    1200.00   0.0      5.0     2.0      3.0       {written}.0      3.0       0.0   6.0
            Flush(GB): cumulative 1.000, interval 1.000
            Stalls(count): 0 level0_slowdown, 0 memtable_compaction

            ** DB Stats **
            Uptime(secs): {uptime}.0 total, 600.0 interval
            Cumulative writes: 6000K writes, 6000K keys, 6000K batches, 1.0 writes per batch, ingest: 1 GB, {rate} MB/s
            Interval writes: 6000K writes, 6000K keys, 6000K batches, 1.0 writes per batch, ingest: 1 MB, {rate} MB/s
            Interval WAL: 6000K writes, 0 syncs, 6000000.00 writes per sync, written: 1.17 MB, {rate} MB/s

            """;
}
