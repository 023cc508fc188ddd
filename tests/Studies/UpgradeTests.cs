using System.Text.Json.Nodes;
using IndexSim.Core.Metrics;
using IndexSim.Host;
using IndexSim.Studies.Running;
using IndexSim.Studies.Sizing;

namespace IndexSim.Tests;

/// <summary>Upgrades and searches whose answers can be worked out by hand.</summary>
public sealed class UpgradeTests : IDisposable
{
    // There are 82 MB of rows, and a drive serves 1,000 reads a second.
    private const string Drives = """
        'data': { 'rows': 20000, 'valueSize': '4KiB' }, 'workload': { 'mix': { 'get': 1 } },
        'host': { 'memory': '16MiB' }, 'engines': 'raw', 'run': { 'operations': 20000 },
        'devices': [
          { 'type': 'simple', 'name': 'old', 'latency': '1ms', 'capacity': '100MB', 'price': 100 },
          { 'type': 'simple', 'name': 'new', 'latency': '1ms', 'parallelism': 8, 'capacity': '500MB', 'price': 450 }],
        'prices': { 'server': 5000, 'core': 60 }, 'purchase': { 'upgrade': true, 'search': true }
        """;

    private readonly Shell _shell = new();

    public void Dispose() => _shell.Dispose();

    [Theory]
    [InlineData("'rate': 500", true, "old", 1, 0)]
    [InlineData("'rate': 500, 'maxFull': '30%'", false, "old", 3, 200)]
    [InlineData("'rate': 2500", false, "old", 3, 200)]
    [InlineData("'rate': 6000", false, "new", 1, 450)]
    public void Only_what_has_to_be_added_is_paid_for(string needs, bool isKept, string device, int drives, double cost)
    {
        CaseResult best = Size($"{Drives}, 'requirements': {{ {needs} }}").Recommended!;
        Assert.Equal(
            (isKept, device, drives, cost),
            (best.Sizing!.Kept, best.Case.Device, best.Case.Spec.Device.Array.Count, best.Sizing.Cost.Total)
        );
    }

    [Fact]
    public void Mirrored_drives_are_added_in_pairs()
    {
        string body = $"{Drives}, 'requirements': {{ 'rate': 100, 'maxFull': '50%' }}";
        CaseResult best = Size(body, "devices.old.count=2", "devices.old.raid=1").Recommended!;
        Assert.Equal(
            (4, RaidLevel.Raid10, 200),
            (best.Case.Spec.Device.Array.Count, best.Case.Spec.Device.Array.Raid, best.Sizing!.Cost.Total)
        );
    }

    [Fact]
    public void Without_a_search_the_owned_system_is_tried_once_and_another_engine_has_its_price()
    {
        SizingQuestion question = Size(
            $"{Drives}, 'requirements': {{ 'rate': 100 }}",
            "purchase.search=false",
            "engines=[\"raw\", \"btree-clustered\"]",
            "prices.engineChange=7000"
        );
        Assert.Equal([0, 450, 7000, 7450], question.Candidates.Select(result => result.Sizing!.Cost.Total));
        Assert.True(question.Recommended!.Sizing!.Kept);
    }

    [Theory]
    [InlineData(1000, 64, 1)]
    [InlineData(100000, 16, 3)]
    public void RAM_takes_the_place_of_drives_when_it_is_cheaper(int perGiB, int mebibytes, int drives)
    {
        // Of 60 MiB of rows, a cache of 12 leaves 2,600 reads a second, and one of 48 leaves about 700.
        CaseResult best = Size(
            $"{Drives}, 'requirements': {{ 'rate': 3200 }}",
            "data.valueSize=3KiB",
            "devices.new.price=9000",
            "engines={\"type\": \"btree-clustered\", \"cacheSize\": \"4MiB\"}",
            $"prices.memoryPerGiB={perGiB}"
        ).Recommended!;
        Assert.Equal(new Hardware((long)mebibytes << 20, (long)mebibytes * 3 << 18, drives), best.Sizing!.Hardware);
    }

    [Theory]
    [InlineData(80000, 1, 5000)]
    [InlineData(2000, 3, 1700)]
    public void A_volume_gets_the_size_and_speed_that_the_load_needs(int maxIops, int volumes, double iops)
    {
        string body = $$"""
            'data': { 'rows': '2M', 'valueSize': '4KiB', 'keySize': 8 }, 'workload': { 'mix': { 'get': 1 } },
            'devices': { 'type': 'cloud-volume', 'maxIops': {{maxIops}},
              'pricePerGBMonth': 1, 'pricePerIopsMonth': 0.01, 'pricePerMiBpsMonth': 0.1 },
            'requirements': { 'rate': 3950, 'latencyP99': '10ms', 'maxFull': '50%', 'life': '1y' },
            'engines': 'raw', 'purchase': { 'search': true }
            """;
        Assessment best = Size(body).Recommended!.Sizing!;
        Volume each = best.Hardware!.Volume!;

        Assert.Equal((volumes, iops), (best.Hardware.Drives, each.Iops));
        Assert.InRange(volumes * each.Capacity, 2 * 8.2e9, 2.5 * 8.2e9);
        Assert.InRange(volumes * each.Throughput, 3950 * 4096, 1.5 * 3950 * 4096);
        double rent = volumes * ((each.Capacity >> 30) + (0.01 * each.Iops) + (0.1 * each.Throughput / (1 << 20)));
        Assert.Equal(rent, best.Cost.MonthlyRent!.Value, 1e-6);
        Assert.Equal(12 * rent, best.Cost.Total, 1e-6);
    }

    [Theory]
    [InlineData("sequential")]
    [InlineData("random")]
    public void A_draft_of_an_LSM_tree_does_not_fill_a_drive_that_has_room(string order)
    {
        // A draft's memtable is a fraction of a page.
        string body = $$"""
            'data': { 'rows': '60M', 'valueSize': 200, 'loadOrder': '{{order}}' }, 'workload': { 'mix': { 'get': 1 } },
            'engines': { 'type': 'rocksdb', 'memtableSize': '2MiB' }, 'host': { 'cache': '1GiB' },
            'devices': { 'type': 'simple', 'capacity': '20GB', 'price': 1 }, 'requirements': { 'rate': 100 }
            """;
        Study study = Study.Parse(Sim.Json(body));
        Case draft = CasePlanner.Rescale(study.Cases[0], Fidelity.Draft(study.Cases[0].Spec).Scale);

        Assert.Equal(1000, draft.Spec.Scale.Factor);
        Assert.InRange(new Simulation(draft.Spec).Run(draft.Spec.Phases[0])[Metric.FullnessPeak]!.Value, 0.65, 0.8);
    }

    [Fact]
    public void Shards_of_a_search_merge_into_what_one_run_prints()
    {
        string[] size = ["size", _shell.Scenario($"{Drives}, 'requirements': {{ 'rate': 2500 }}")];
        string[] parts = [_shell.PathOf("1.json"), _shell.PathOf("2.json")];
        Shell.Run([.. size, "--shard", "1/2", "-o", parts[0]]);
        Shell.Run([.. size, "--shard", "2/2", "-o", parts[1]]);
        string whole = Shell.Run([.. size, "-f", "markdown"]).Out;

        Assert.Contains("raw on 3 x old in RAID 0", whole, StringComparison.Ordinal);
        Assert.Equal(whole, Shell.Run(["merge", .. parts, "-f", "markdown"]).Out);
    }

    [Fact]
    public void A_forecast_of_an_upgrade_follows_only_what_is_owned()
    {
        string file = _shell.Scenario($"{Drives}, 'requirements': {{ 'rate': 500 }}");
        JsonNode forecast = Assert.Single(
            JsonNode.Parse(Shell.Run("forecast", file, "-f", "json").Out)!["forecasts"]!.AsArray()
        )!;
        Assert.Equal("old", (string?)forecast["device"]);
    }

    [Fact]
    public void An_upgrade_from_an_unknown_system_is_refused()
    {
        string body = $"{Drives}, 'requirements': {{ 'rate': 500 }}";
        var refusal = Assert.Throws<InputException>(() => Size(body, "host.memory=auto"));
        Assert.Contains("State host.memory", refusal.Message, StringComparison.Ordinal);
    }

    private static SizingQuestion Size(string body, params string[] overrides) =>
        SizingQuestion.Of(Study.Parse(Sim.Json(body), overrides: overrides).ForSizing().Run())[0];
}
