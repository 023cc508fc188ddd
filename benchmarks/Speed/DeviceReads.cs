using BenchmarkDotNet.Attributes;
using IndexSim.Core;

namespace IndexSim.Speed;

/// <summary>
/// Timed 4 KiB reads of an NVMe drive, beside the least that an event can cost: a pop and a push of a queue as deep.
/// </summary>
public class DeviceReads
{
    private const int Depth = 32;
    private const int Events = 10_000_000;
    private const int Requests = 2_000_000;

    private readonly PriorityQueue<int, long> _queue = new(Enumerable.Range(0, Depth).Select(client => (client, 0L)));
    private readonly RandomStream _random = new(1, "delays");
    private SteadyCase _case = null!;

    [GlobalSetup(Target = nameof(Simulated))]
    public void Load() =>
        _case = new SteadyCase(
            $$"""
            {
              "data": { "rows": "1M", "keySize": 8, "valueSize": 4096, "loadOrder": "sequential" },
              "workload": { "mix": { "get": 1 }, "distribution": "uniform", "clients": {{Depth}} },
              "engines": ["raw"],
              "devices": ["nvme-ssd"],
              "run": { "scale": 1 }
            }
            """
        );

    [Benchmark(Baseline = true, OperationsPerInvoke = Events)]
    public void BareQueue()
    {
        for (int i = 0; i < Events && _queue.TryDequeue(out int client, out long now); i++)
        {
            _queue.Enqueue(client, now + _random.NextBelow(100_000));
        }
    }

    [Benchmark(OperationsPerInvoke = Requests)]
    public void Simulated() => _case.Run(Requests);
}
