namespace IndexSim.Tests;

public class FioImportTests
{
    private const string Globals = "'direct':'1','rw':'randread'";

    [Theory]
    [InlineData(0, "", 50_000)]
    [InlineData(0, "'wait_for':'a'", 30_000)]
    [InlineData(1, "'new_group':''", 50_000)]
    [InlineData(1, "'stonewall':''", 30_000)]
    public void Jobs_add_up_only_if_they_ran_together(int group, string options, int iops) =>
        HasDrive(
            $"'type':'nvme-ssd','randomReadIops':{iops}",
            Output(Globals, Job("a", Side("read", 30_000)), Job("b", Side("read", 20_000), options, group))
        );

    [Fact]
    public void Readers_that_were_merged_with_writers_give_no_figure()
    {
        string merged = Output(Globals, Job("a", Side("read", 2000) + "," + Side("write", 40_000)));
        InputException refusal = Assert.Throws<InputException>(() => ImportRun.Of(merged));
        Assert.Contains("merged jobs that read with jobs that write", refusal.Message, StringComparison.Ordinal);
    }

    [Fact]
    public void The_last_interim_report_covers_the_run() =>
        HasDrive(
            "'type':'nvme-ssd','randomReadIops':20000",
            Output(Globals, Job("a", Side("read", 90_000))) + "\n" + Output(Globals, Job("a", Side("read", 20_000, 9)))
        );

    [Fact]
    public void Runs_that_were_appended_all_count() =>
        HasDrive(
            "'type':'nvme-ssd','randomReadIops':30000,'randomWriteIops':20000",
            Output(Globals, Job("a", Side("read", 30_000)))
                + Output(Globals, Job("a", Side("write", 20_000), "'rw':'randwrite'"))
        );

    [Fact]
    public void Unified_reporting_is_read() =>
        HasDrive("'type':'nvme-ssd','randomReadIops':30000", Output(Globals, Job("a", Side("mixed", 30_000))));

    [Fact]
    public void A_job_follows_the_global_section_that_fits_it() =>
        HasDrive(
            "'type':'nvme-ssd','randomReadIops':30000,'randomWriteIops':20000",
            Output(
                Globals + ",'rw':'randwrite'",
                Job("a", Side("read", 30_000)),
                Job("b", Side("write", 20_000), "", 1)
            )
        );

    [Theory]
    [InlineData(12.5, 200, "'type':'hdd','readLatency':'12500us','randomReadIops':200")]
    [InlineData(4, 400, "'type':'hdd','rpm':10000,'readLatency':'4000us','randomReadIops':400")]
    [InlineData(4, 6000, "'type':'cloud-volume','readLatency':'4000us','randomReadIops':6000")]
    public void Slow_reads_are_not_those_of_flash(double milliseconds, int iops, string drive)
    {
        string single = Side("read", (int)(1000 / milliseconds), latency: milliseconds * 1e6);
        HasDrive(drive, Output(Globals, Job("a", single, depth: 1), Job("b", Side("read", iops), group: 1)));
    }

    [Fact]
    public void Text_output_is_read()
    {
        const string Text = """
            deep: (g=0): rw=randread, bs=(R) 4096B-4096B, (W) 4096B-4096B, (T) 4096B-4096B, ioengine=libaio, iodepth=8
            ...
            one: (g=1): rw=randread, bs=(R) 4096B-4096B, (W) 4096B-4096B, (T) 4096B-4096B, ioengine=psync, iodepth=1
            log: (g=2): rw=write, bs=(R) 4096B-4096B, (W) 4096B-4096B, (T) 4096B-4096B, ioengine=psync, iodepth=1
            fio-3.33
            deep: (groupid=0, jobs=4): err= 0: pid=10: Mon Jan  1 00:00:00 2024
              read: IOPS=80.0k, BW=312MiB/s (328MB/s)(18.3GiB/60001msec)
                 lat (usec): min=70, max=3000, avg=399.00, stdev=90.00
              IO depths    : 1=0.1%, 2=0.1%, 4=0.1%, 8=100.0%, 16=0.0%, 32=0.0%, >=64=0.0%
            one: (groupid=1, jobs=1): err= 0: pid=14: Mon Jan  1 00:01:00 2024
              read: IOPS=9900, BW=38.7MiB/s (40.6MB/s)(2320MiB/60001msec)
                clat (usec): min=70, max=300, avg=95.00, stdev=9.00
                 lat (usec): min=70, max=300, avg=100.50, stdev=9.00
              lat (usec)   : 100=50.00%, 250=50.00%
              IO depths    : 1=100.0%, 2=0.0%, 4=0.0%, 8=0.0%, 16=0.0%, 32=0.0%, >=64=0.0%
            log: (groupid=2, jobs=1): err= 0: pid=15: Mon Jan  1 00:02:00 2024
              write: IOPS=500, BW=2000KiB/s (2048kB/s)(117MiB/60001msec); 0 zone resets
                 lat (usec): min=20, max=300, avg=30.00, stdev=9.00
              fsync/fdatasync/sync_file_range:
                sync (msec): min=1, max=9, avg= 1.95, stdev= 0.20
              IO depths    : 1=200.0%, 2=0.0%, 4=0.0%, 8=0.0%, 16=0.0%, 32=0.0%, >=64=0.0%
                 issued rwts: total=0,30000,0,29999 short=0,0,0,0 dropped=0,0,0,0
            """;
        HasDrive("'type':'nvme-ssd','randomReadIops':80000,'readLatency':'100.5us','flushLatency':'1950us'", Text);
    }

    private static void HasDrive(string expected, string output) =>
        Assert.Equal($"[{{{expected}}}]", ImportRun.Of(output).Json("devices"));

    private static string Output(string globals, params string[] jobs) =>
        Sim.Json($"'fio version':'fio-3.33','global options':{{{globals}}},'jobs':[{string.Join(',', jobs)}]");

    private static string Job(string name, string sides, string options = "", int group = 0, int depth = 32) =>
        $"{{'jobname':'{name}','groupid':{group},'job options':{{{options}}},"
        + $"'iodepth_level':{{'{depth}':100}},{sides}}}";

    private static string Side(string name, int iops, int seconds = 1, double latency = 0) =>
        $"'{name}':{{'iops':{iops},'bw':{iops * 4},'runtime':{seconds * 1000},'lat_ns':{{'mean':{(long)latency}}}}}";
}
