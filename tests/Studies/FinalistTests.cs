using System.Text.Json.Nodes;

namespace IndexSim.Tests;

/// <summary>
/// Files of 128 KiB can shrink only by 2, and sizing screens these candidates at scale 4. A drive takes 1 ms a read.
/// </summary>
public sealed class FinalistTests : IDisposable
{
    private const string Candidates = """
        'data': { 'rows': '100k', 'valueSize': 100, 'otherData': '20GB' },
        'workload': { 'mix': { 'scan': 1 }, 'scanLength': 400 },
        'host': { 'cache': '4MiB' },
        'engines': { 'type': 'lsm-leveled', 'memtableSize': '128KiB', 'fileSize': '128KiB' },
        'run': { 'warmup': 400, 'operations': 2000 },
        'requirements': { 'rate': 100, 'maxFull': '60%' },
        'devices': [
          { 'type': 'simple', 'name': 'tiny', 'latency': '1ms', 'parallelism': 8, 'capacity': '10GB', 'price': 1 },
          { 'type': 'simple', 'name': 'slow', 'latency': '50ms', 'capacity': '40GB', 'price': 2 },
          { 'type': 'simple', 'name': 'tight', 'latency': '1ms', 'parallelism': 8, 'capacity': '34GB', 'price': 3 },
          { 'type': 'simple', 'name': 'best', 'latency': '1ms', 'parallelism': 8, 'capacity': '40GB', 'price': 4 },
          { 'type': 'simple', 'name': 'dear', 'latency': '1ms', 'parallelism': 9, 'capacity': '40GB', 'price': 5 }]
        """;

    private readonly Shell _shell = new();

    public void Dispose() => _shell.Dispose();

    [Fact]
    public void Finalists_are_tried_again_at_a_trusted_scale_however_the_work_is_split()
    {
        string scenario = _shell.Scenario(Candidates);
        string whole = Shell.Run("size", scenario, "-f", "json").Out;
        JsonNode[] results = [.. JsonNode.Parse(whole)!["results"]!.AsArray().Select(result => result!)];
        string Each(string field) => string.Join(' ', results.Select(result => result[field]!.ToString()));
        bool HasScaleWarning(JsonNode result) => result["warnings"]!.ToJsonString().Contains("is above the");

        Assert.Equal("fail fail close pass pass", Each("verdict"));
        Assert.Equal("4 4 2 2 4", Each("scale"));
        Assert.Equal([true, true, false, false, true], results.Select(HasScaleWarning));

        // In its own shard, the dearest candidate is a finalist too.
        string[] parts = [_shell.PathOf("1.json"), _shell.PathOf("2.json")];
        Shell.Run("size", scenario, "--shard", "1/2", "-o", parts[0]);
        Shell.Run("size", scenario, "--shard", "2/2", "-o", parts[1]);
        Assert.Equal(whole, Shell.Run(["merge", .. parts, "-f", "json"]).Out);
    }

    [Fact]
    public void A_stated_scale_is_kept_and_the_recommendation_says_if_it_is_too_coarse()
    {
        string table = Shell.Run("size", _shell.Scenario(Candidates), "--set", "run.scale=4").Out;

        Assert.Contains("That rests on scale 4", table);
    }
}
