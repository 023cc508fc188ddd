using BenchmarkDotNet.Attributes;
using IndexSim.Core;
using IndexSim.Models.IndexLog;
using IndexSim.Models.Shared;

namespace IndexSim.Speed;

/// <summary>The simulator's own ways of finding a key among a million, beside those of .NET.</summary>
public class Searches
{
    private const int Keys = 1_000_000;

    private readonly RandomStream _random = new(1, "keys");
    private readonly Dictionary<long, Entry> _dictionary = [];
    private readonly KeyTable _table = new();
    private long[] _sorted = [];
    private long[] _sought = [];

    [GlobalSetup]
    public void Fill()
    {
        _sought = [.. Enumerable.Range(0, Keys).Select(_ => Key.At(_random.NextBelow(Key.Slots)))];
        _sorted = [.. _sought.Order()];
        foreach (long key in _sorted)
        {
            _dictionary[key] = default;
            _table.Exchange(key, default, out _);
        }
    }

    [Benchmark(Baseline = true, OperationsPerInvoke = Keys)]
    public int BinarySearch() => _sought.Count(key => Array.BinarySearch(_sorted, key) > 0);

    [Benchmark(OperationsPerInvoke = Keys)]
    public int Bisect() => _sought.Count(key => KeySearch.Bisect(_sorted, key) > 0);

    [Benchmark(OperationsPerInvoke = Keys)]
    public int Interpolate() => _sought.Count(key => KeySearch.Interpolate(_sorted, key, 0, _sorted[^1]) > 0);

    [Benchmark(OperationsPerInvoke = Keys)]
    public int Dictionary() => _sought.Count(_dictionary.ContainsKey);

    [Benchmark(OperationsPerInvoke = Keys)]
    public int KeyTable() => _sought.Count(key => _table.TryGet(key, out _));
}
