using IndexSim.Studies.Reading;
using IndexSim.Studies.Scenarios;

namespace IndexSim.Tests;

public class SynonymTests
{
    [Theory]
    [InlineData("'engine': 'lsm-levelled', 'device': 'ssd'", "'engines': ['lsm-leveled'], 'devices': ['sata-ssd']")]
    [InlineData(
        "'engines': ['B-Tree', 'tiered'], 'drives': ['disk', 'NVMe']",
        "'engines': ['btree-clustered', 'lsm-tiered'], 'devices': ['hdd', 'nvme-ssd']"
    )]
    [InlineData(
        "'workload': { 'mix': { 'read': 0.95, 'Writes': 0.05 }, 'distribution': 'zipf' }",
        "'workload': { 'mix': { 'get': 0.95, 'put': 0.05 }, 'distribution': 'zipfian' }"
    )]
    [InlineData(
        "'workload': 'ycsb-a', 'data': { 'value_length': 10 }, 'host': { 'RAM': '1GiB' }",
        "'workload': 'ycsb-a', 'data': { 'valueSize': 10 }, 'host': { 'memory': '1GiB' }"
    )]
    [InlineData(
        "'device': { 'type': 'hdd', 'logDevice': { 'type': 'nvme', 'size': '1TB' } }",
        "'devices': { 'type': 'hdd', 'logDevice': { 'type': 'nvme-ssd', 'capacity': '1TB' } }"
    )]
    [InlineData(
        "'phase': { 'ops': 5, 'workload': { 'threads': 2 } }",
        "'phases': { 'operations': 5, 'workload': { 'clients': 2 } }"
    )]
    [InlineData(
        "'sweep': { 'workload.threads': '1..3', 'workload.mix': { 'read': 1 } }",
        "'sweep': { 'workload.clients': '1..3', 'workload.mix': { 'get': 1 } }"
    )]
    public void Synonyms_give_the_same_scenario(string typed, string clean) =>
        Assert.Equal(Resolved(clean), Resolved(typed));

    [Theory]
    [InlineData("workload.threads=3", "workload.clients=3")]
    [InlineData("run.time=1s", "run.duration=1s")]
    [InlineData("engine.lsm.bloomBits=3", "engines.1.bloomBitsPerKey=3")]
    [InlineData("workload.mix={\"read\":1}", "workload.mix={\"get\":1}")]
    [InlineData("sweep.host.cpus=[1]", "sweep.host.cores=[1]")]
    public void A_synonym_on_the_command_line_replaces_the_real_key(string typed, string clean)
    {
        const string Body =
            "'workload': { 'clients': 8 }, 'run': { 'operations': 9 }, 'sweep': { 'host.cores': [2, 3] }";
        Assert.Equal(Resolved(Body, clean), Resolved(Body, typed));
    }

    [Fact]
    public void Weights_and_shares_give_the_same_results()
    {
        static string Run(string get, string put) =>
            Sim.Parse(
                    $"'data': {{ 'rows': 500 }}, 'engines': 'lsm-leveled', 'workload': {{ 'mix': {{ 'get': "
                        + $"{get}, 'put': {put} }} }}"
                )
                .Run()
                .ToJson()["results"]!.ToJsonString();

        Assert.Single(
            new HashSet<string> { Run("0.95", "0.05"), Run("95", "5"), Run("19", "1"), Run("'95%'", "'5%'") }
        );
    }

    [Theory]
    [InlineData("'workload': { 'clients': 1, 'threads': 2 }", "given twice")]
    [InlineData("'engines': 'raw', 'engine': 'raw'", "given twice")]
    [InlineData("'sweep': { 'host.cores': [1], 'host.cpus': [2] }", "each path once")]
    [InlineData("'ram': '1GiB'", "belongs under \"host\"")]
    public void A_synonym_is_refused_where_its_key_would_be(string body, string advice) =>
        Assert.Contains(advice, Assert.Single(Assert.Throws<InputException>(() => Sim.Parse(body)).Problems).Message);

    [Fact]
    public void A_real_name_wins_over_a_synonym()
    {
        var registry = new Registry();
        registry.Add<Models.RawSettings>("btree", "A plug-in's own.");
        Study named = Sim.Parse("'devices': [{ 'type': 'hdd', 'name': 'size' }, 'sata-ssd']", "devices.size.size=1TB");

        Assert.Equal("btree", registry.Find("btree")!.Name);
        Assert.Equal([true, false], named.Cases.DistinctBy(one => one.Device).Select(one => one.Spec.Capacity == 1e12));
        Assert.Equal(LoadOrder.Random, Sim.Parse("'data': { 'loadOrder': 'random' }").Scenario.Data.LoadOrder);
    }

    [Fact]
    public void An_expectation_may_name_an_engine_as_the_list_does() =>
        Assert.Equal(
            "lsm-leveled",
            Sim.Parse("'engines': 'lsm', 'expect': { 'metric': 'writeAmp', 'min': 1, 'engine': 'lsm' }")
                .Scenario.Expect[0]
                .Engine
        );

    [Fact]
    public void Every_row_is_of_a_real_name_and_hides_no_bundled_scenario()
    {
        static IEnumerable<string> Within(Type type) =>
            Setting
                .Of(type)
                .SelectMany(setting =>
                    setting.Choices.Append(setting.Key).Concat(Within(setting.ItemType ?? setting.Type))
                );
        IReadOnlyList<Component> types = new Registry().Components;
        HashSet<string> real =
        [
            .. ScenarioSection.Keys,
            .. types.Select(type => type.Name),
            .. types
                .Select(type => type.SettingsType)
                .Concat(ScenarioSection.All.Select(section => section.Type))
                .SelectMany(Within),
        ];

        Assert.All(Synonyms.Table, row => Assert.Contains(row[0], real));
        Assert.All(Bundle.Scenarios, scenario => Assert.Empty(Synonyms.Of(scenario.Name)));
    }

    private static string Resolved(string body, params string[] overrides) =>
        Sim.Parse(body, overrides).Resolved().ToJsonString();
}
