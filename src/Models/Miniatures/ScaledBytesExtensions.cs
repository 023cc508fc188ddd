using IndexSim.Core;
using IndexSim.Core.Units;

namespace IndexSim.Models.Miniatures;

/// <summary>Lets the models hand a <see cref="ScaledBytes"/> to the host's gauges, which take plain numbers.</summary>
internal static class ScaledBytesExtensions
{
    public static void Add(this SpaceGauge space, ScaledBytes bytes) => space.Add(bytes.Whole);

    public static void Add(this MemoryBudget memory, MemoryUse use, ScaledBytes bytes) => memory.Add(use, bytes.Whole);

    public static ScaledBytes CacheSize(this MemoryBudget memory) => new(memory.Cache);

    public static ScaledBytes Total<T>(this IEnumerable<T> items, Func<T, ScaledBytes> bytes) =>
        new(items.Sum(item => bytes(item).Value));
}
