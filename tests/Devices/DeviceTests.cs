using IndexSim.Devices;
using IndexSim.Devices.Flash;
using IndexSim.Devices.Flash.Gc;

namespace IndexSim.Tests;

public class DeviceTests
{
    private const string Reads = """
        'data': { 'rows': 100000, 'valueSize': 4096 },
        'engines': ['raw'],
        'workload': { 'mix': { 'get': 1 }, 'clients': 1 },
        'devices': [{ 'type': 'nvme-ssd', 'capacity': 409600000 }],
        'run': { 'operations': 30000 }
        """;

    [Theory]
    [InlineData(FlashGc.Greedy, false)]
    [InlineData(FlashGc.Fifo, false)]
    [InlineData(FlashGc.Greedy, true)]
    [InlineData(FlashGc.Fifo, true)]
    public void The_flash_map_stays_consistent_when_as_full_as_it_can_be(FlashGc gc, bool separatesCopies)
    {
        const int Pages = 18 * 16;
        var map = new FlashMap(
            blocks: separatesCopies ? 21 : 20,
            blockPages: 16,
            reserve: 1,
            FlashGcSettings.Of(gc).Create(),
            separatesCopies
        );
        var random = new RandomStream(1, "writes");
        map.Write(0, Pages);
        for (int i = 0; i < 3000; i++)
        {
            Action<int, int> change = i % 20 == 0 ? map.Trim : map.Write;
            int first = (int)random.NextBelow(Pages - 4);
            int count = 1 + (int)random.NextBelow(4);
            change(first, count);
            map.CheckInvariants();
        }

        Assert.True(map.CopiedPages > map.HostPages / 2);
    }

    [Fact]
    public void A_random_disk_read_takes_a_seek_and_half_a_turn() =>
        Sim.Near(0.0074 + (30.0 / 7200), Sim.Run(Reads, "devices.type=hdd").Metric("latencyMean"), 0.02);

    [Fact]
    public void A_disk_gains_from_a_queue_by_reordering_it() =>
        Sim.Near(168, Sim.Run(Reads, "devices.type=hdd", "workload.clients=16").Metric("throughput"), 0.15);

    [Fact]
    public void Sequential_disk_reads_pay_no_seek()
    {
        CaseResult result = Sim.Run(Reads, "devices.type=hdd", "workload.distribution=sequential");

        Assert.InRange(result.Metric("throughput") * 4096, 142e6, 285e6);
    }

    [Theory]
    [InlineData("sata-ssd", 1, "get", 1 / 110e-6)]
    [InlineData("sata-ssd", 32, "get", 72_000)]
    [InlineData("sata-ssd", 32, "put", 33_000)]
    [InlineData("nvme-ssd", 1, "get", 1 / 75e-6)]
    [InlineData("nvme-ssd", 256, "get", 700_000)]
    [InlineData("nvme-ssd", 256, "put", 114_000)]
    public void Flash_meets_its_datasheet(string device, int depth, string call, double iops)
    {
        CaseResult result = Sim.Run(
            Reads,
            $"devices.type={device}",
            $"workload.clients={depth}",
            $"workload.mix={{\"{call}\":1}}",
            "run.operations=100k"
        );

        Sim.Near(iops, result.Metric("throughput"), 0.1);
    }

    [Fact]
    public void Reads_wait_behind_programs_and_erases()
    {
        CaseResult result = Sim.Run(
            Reads,
            "workload.mix.put=1",
            "workload.clients=256",
            "workload.rate=100k",
            "run.operations=200k"
        );

        Assert.InRange(result.Metric("operations.get.latencyP99"), 200e-6, 600e-6);
    }

    [Fact]
    public void Other_data_leaves_garbage_collection_less_room()
    {
        IReadOnlyList<CaseResult> results = Sim.RunAll(
            Reads,
            "data.rows=25k",
            "workload.mix={\"put\":1}",
            "run.mode=count",
            "sweep.data.otherData=[0,\"74%\"]"
        );

        Assert.InRange(results[0].Metric("flashAmp"), 1, 1.02);
        Assert.InRange(results[1].Metric("flashAmp"), 1.2, 3);
    }
}
