using BenchmarkDotNet.Attributes;

namespace IndexSim.Speed;

/// <summary>
/// Timed YCSB A on each general model, in a miniature of a million rows: the most that the automatic scale leaves.
/// </summary>
public class YcsbA
{
    private const int Operations = 500_000;

    private SteadyCase _case = null!;

    [Params("btree-clustered", "btree-nonclustered", "lsm-leveled", "lsm-tiered", "index-log")]
    public string Engine { get; set; } = "";

    [GlobalSetup]
    public void Load() =>
        _case = new SteadyCase(
            $$"""
            {
              "data": { "rows": "16M" },
              "workload": { "type": "ycsb-a", "clients": 32 },
              "host": { "cores": 16, "cache": "1GiB" },
              "engines": ["{{Engine}}"],
              "devices": ["nvme-ssd"],
              "run": { "scale": 16 }
            }
            """
        );

    [Benchmark(OperationsPerInvoke = Operations)]
    public void Simulated() => _case.Run(Operations);
}
