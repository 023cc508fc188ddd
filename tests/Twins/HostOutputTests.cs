namespace IndexSim.Tests;

public class HostOutputTests
{
    private const string Machine = "Linux 6.1.0 (secret-host) \t12/26/26 \t_x86_64_\t(16 CPU)\n\n";

    // In each, the first report is the mean since the machine started, and the second has 2 MiB/s written.
    [Theory]
    [InlineData(
        "Device r/s rkB/s r_await w/s wkB/s %util",
        "sda 1.00 4.00 0.10 1.00 9.00 0.10",
        "sda 100.00 400.00 0.25 50.00 2048.00 99.00"
    )]
    [InlineData(
        "Device r/s rkB/s r_await w/s wkB/s %util",
        "sda 1,00 4,00 0,10 1,00 9,00 0,10",
        "sda 100,00 400,00 0,25 50,00 2048,00 99,00"
    )]
    [InlineData(
        "Device r/s rMB/s r_await w/s wMB/s %util",
        "sda 1.00 4.00 0.10 1.00 9.00 0.10",
        "sda 100.00 0.39 0.25 50.00 2.00 99.00"
    )]
    [InlineData(
        "Device: rrqm/s r/s w/s rsec/s wsec/s await",
        "sda 0.00 1.00 1.00 8.00 9.00 0.10",
        "sda 0.00 100.00 50.00 800.00 4096.00 0.25"
    )]
    [InlineData(
        "r/s rkB/s r_await w/s wkB/s %util Device",
        "1.00 4.0k 0.10 1.00 9.0k 0.1% sda",
        "100.00 400.0k 0.25 50.00 2.0M 99.0% sda"
    )]
    public void Each_layout_of_iostat_gives_the_cores_and_the_last_report(string header, string first, string second)
    {
        ImportRun import = ImportRun.Of($"{Machine}{header}\n{first}\n\n{header}\n{second}\n");
        Assert.Equal("{'cores':16}", import.Json("host"));
        Assert.Contains(
            "150 requests a second on the busiest device, 2 MiB/s written",
            import.Report.Used[0],
            StringComparison.Ordinal
        );
        Assert.DoesNotContain("secret", import.Scenario.ToJsonString(), StringComparison.Ordinal);
    }

    [Fact]
    public void A_single_report_is_named_as_the_mean_since_the_start()
    {
        ImportRun import = ImportRun.Of($"{Machine}Device r/s w/s wkB/s %util\nsda 1.00 2.00 3.00 4.00\n");
        Assert.Contains("mean since the machine started", import.Notes, StringComparison.Ordinal);
    }

    [Theory]
    [InlineData("Percentage Used:     12%\nData Units Written:   200,000,000 [102 TB]\n", "nvme-ssd")]
    [InlineData("percentage_used\t: 12%\ndata_units_written\t: 200.000.000\n", "nvme-ssd")]
    [InlineData("{ \"percent_used\" : 12, \"data_units_written\" : 200000000 }", "nvme-ssd")]
    [InlineData(
        "ID# ATTRIBUTE_NAME FLAG VALUE WORST THRESH TYPE UPDATED WHEN_FAILED RAW_VALUE\n"
            + "177 Wear_Leveling_Count 0x0013 088 088 005 Pre-fail Always - 700\n"
            + "241 Total_LBAs_Written 0x0032 099 099 000 Old_age Always - 200000000000\n",
        "sata-ssd"
    )]
    public void The_log_of_a_drive_gives_its_wear(string log, string type)
    {
        ImportRun import = ImportRun.Of(log);
        Assert.Equal($"[{{'type':'{type}','worn':0.12}}]", import.Json("devices"));
        Assert.Contains("102.4 TB written so far", import.Report.Used[0], StringComparison.Ordinal);
    }

    [Fact]
    public void A_worn_drive_has_that_much_less_of_its_life_left()
    {
        CaseResult result = Sim.Run(
            """
            'data': { 'rows': '10k' }, 'engines': 'btree-clustered', 'run': { 'warmup': 0, 'operations': 5000 },
            'devices': { 'type': 'samsung-pm9a3', 'worn': 0.25 }
            """
        );
        Sim.Near(0.75 * result.Metric("lifeYears"), result.Metric("endurance.yearsLeft"), 1e-9);
    }

    [Theory]
    [InlineData("capture-mysql", "SHOW GLOBAL STATUS")]
    [InlineData("capture-postgres", "pg_stat_user_tables")]
    [InlineData("capture-rocksdb", "DUMPING STATS")]
    public void A_capture_script_only_reads(string name, string sign)
    {
        (int exit, string script, _) = Shell.Run("new", name);
        Assert.Equal(0, exit);
        Assert.StartsWith("#!/bin/sh\n", script, StringComparison.Ordinal);
        Assert.Contains(sign, script, StringComparison.Ordinal);
        Assert.DoesNotMatch(
            @"\b(INSERT|UPDATE|DELETE|ALTER|DROP|CREATE|FLUSH|ANALYZE|SET GLOBAL|pg_stat_reset|rm)\b",
            script
        );
    }
}
