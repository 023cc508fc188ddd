using BenchmarkDotNet.Attributes;
using IndexSim.Core;
using IndexSim.Core.Stores;
using IndexSim.Workloads;

namespace IndexSim.Speed;

/// <summary>Counted gets of random rows among a million, with and without telling the index of each batch.</summary>
public class Prefetching
{
    private const int Rows = 1_000_000;
    private const int Batch = 32;

    private readonly RandomStream _random = new(1, "rows");
    private readonly UpcomingCall[] _calls = new UpcomingCall[Batch];
    private readonly Tally _tally = new();
    private Table _table = null!;

    [Params("btree-clustered", "btree-nonclustered", "lsm-leveled", "lsm-tiered", "index-log", "bitcask")]
    public string Engine { get; set; } = "";

    [GlobalSetup]
    public void Load()
    {
        string scenario = $$"""
            {
              "data": { "rows": {{16 * Rows}}, "valueSize": 1000 }, "host": { "cache": "1GiB" },
              "engines": ["{{Engine}}"], "run": { "mode": "count", "scale": 16 }
            }
            """;
        _table = (Table)new SteadyCase(scenario).Dataset;
    }

    [Benchmark(Baseline = true, OperationsPerInvoke = Rows)]
    public void Untold() => Get(isTold: false);

    [Benchmark(OperationsPerInvoke = Rows)]
    public void Told() => Get(isTold: true);

    private void Get(bool isTold)
    {
        for (int batch = 0; batch < Rows / Batch; batch++)
        {
            foreach (ref UpcomingCall call in _calls.AsSpan())
            {
                call = new UpcomingCall(Key.At(_random.NextBelow(Rows)), Reads: true);
            }

            if (isTold)
            {
                _table.Expect(_calls);
            }

            foreach (UpcomingCall call in _calls)
            {
                _table.Steps.Begin(_tally, null);
                _table.Get(Key.SlotOf(call.Key));
            }
        }
    }
}
