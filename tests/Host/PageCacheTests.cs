using IndexSim.Host;
using IndexSim.Host.Running;

namespace IndexSim.Tests;

public class PageCacheTests
{
    // The operating system gets 4,000 KiB: 1,000 pages.
    private const string Host = "'host': { 'memory': '4096KiB', 'cache': '96KiB' }";

    private readonly Machine _machine = Sim.Load(
        $$"""
        'data': { 'loadOrder': 'none' },
        {{Host}},
        'engines': [{ 'type': 'btree-cow', 'directIo': false }],
        'run': { 'scale': 1 }
        """
    );

    private readonly IFile _file;
    private readonly long _before;

    public PageCacheTests()
    {
        _file = _machine.Files.Create();
        _before = _machine.Device.BytesStored;
    }

    private (long Stored, long Absorbed, long Dirty) Pages =>
        (
            (_machine.Device.BytesStored - _before) / Size.Page,
            _machine.OsCache!.AbsorbedBytes / Size.Page,
            _machine.OsCache.DirtyBytes / Size.Page
        );

    [Fact]
    public void A_rewrite_is_absorbed_and_a_sync_writes_the_rest()
    {
        Write(10);
        Write(10);
        Assert.Equal((0, 10, 10), Pages);

        _file.Sync();
        Assert.Equal((10, 10, 0), Pages);
    }

    [Fact]
    public void A_writer_is_held_to_a_fifth_of_the_cache_and_the_flusher_goes_on_to_a_tenth()
    {
        Write(300);
        Assert.Equal((100, 0, 200), Pages);

        _machine.FinishJobs();
        Assert.Equal((200, 0, 100), Pages);
    }

    [Fact]
    public void Eviction_writes_a_dirty_page_and_deletion_does_not()
    {
        Write(10);
        _file.Read(Size.MiB, 1000 * Size.Page);
        Assert.Equal((10, 0, 0), Pages);

        Write(5);
        _file.Truncate();
        Assert.Equal((10, 5, 0), Pages);
    }

    [Theory]
    [InlineData("timed", 512)]
    [InlineData("count", 8192)]
    public void Bytes_are_on_the_device_or_absorbed_or_still_dirty(string mode, int pageSize)
    {
        Machine machine = Sim.Load(
            $$"""
            'data': { 'rows': 50000 },
            {{Host}},
            'workload': { 'mix': { 'update': 1 }, 'distribution': 'zipfian' },
            'run': { 'mode': '{{mode}}', 'scale': 1 },
            'engines': [{ 'type': 'btree-clustered', 'pageSize': {{pageSize}}, 'directIo': false, 'wal': false }]
            """
        );
        long Accounted() =>
            machine.Device.BytesStored
            - machine.Files.Padding
            + machine.OsCache!.AbsorbedBytes
            + machine.OsCache.DirtyBytes;
        long before = Accounted();
        long absorbed = machine.OsCache!.AbsorbedBytes;
        machine.Background.Tally.Clear();
        var phase = new PhaseState(machine, machine.Spec.Phases[0], 0);
        IRunner runner = mode == "timed" ? new TimedRunner(machine) : new CountRunner(machine);
        runner.Run(phase, 20_000);

        Assert.True(machine.OsCache.AbsorbedBytes > absorbed);
        Assert.Equal(phase.Total().DataBytesWritten, Accounted() - before);
    }

    // Every other page, so that no two go in one request.
    private void Write(int pages)
    {
        for (int page = 0; page < pages; page++)
        {
            _file.Write(2L * page * Size.Page, Size.Page, Cause.Eviction);
        }
    }
}
