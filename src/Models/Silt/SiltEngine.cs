using IndexSim.Core;
using IndexSim.Models.Miniatures;

namespace IndexSim.Models.Silt;

/// <summary>What the partitions of all indexes share: the threads that convert and merge, and admission.</summary>
internal sealed class SiltEngine : IStorePart
{
    private bool _mergesAll;

    public SiltEngine(Store store, SiltSettings settings)
    {
        Store = store;
        Settings = settings;
        Miniature = new SiltMiniature(store.Context, settings);
        store.Add(this);
        store.Context.Background.Add(new SiltConverter(this));
        for (int i = 0; i < settings.MergeThreads; i++)
        {
            store.Context.Background.Add(new SiltMerger(this));
        }
    }

    public Store Store { get; }

    public SiltSettings Settings { get; }

    public SiltMiniature Miniature { get; }

    public List<SiltPartition> Partitions { get; } = [];

    public double WriteRateLimit
    {
        get
        {
            foreach (SiltPartition partition in Partitions)
            {
                if (IsBehind(partition))
                {
                    return 0;
                }
            }

            return double.PositiveInfinity;
        }
    }

    public long Debt => Partitions.Sum(DebtOf);

    public long WriteCycle
    {
        get
        {
            DataSettings data = Store.Context.Data;
            long slots = Partitions.Take(Settings.Partitions).Sum(partition => partition.LogSlots);
            long rows = (long)(SiltSettings.Occupancy * Settings.HashStoresPerMerge * slots);
            return rows * (data.KeySize + data.ValueSize);
        }
    }

    public bool IsMergeDue(SiltPartition partition) =>
        partition.HashStores >= Settings.HashStoresPerMerge
        || (_mergesAll && partition is { HashStores: > 0, FrozenLogs: 0 });

    // Freezing the logs leaves no loaded row in a write buffer, where a get would find it for nothing.
    public void EndLoad(bool compact)
    {
        _mergesAll = compact;
        Partitions.ForEach(partition => partition.Freeze());
        Store.Context.Background.Wake();
        Store.Context.Background.Drain();
        _mergesAll = false;
    }

    private bool IsBehind(SiltPartition partition) =>
        partition.FrozenLogs >= SiltSettings.MostFrozenLogs || partition.HashStores >= 2 * Settings.HashStoresPerMerge;

    private long DebtOf(SiltPartition partition)
    {
        IEnumerable<CuckooStore> frozen = partition.Stores.Skip(partition.HashStores).Take(partition.FrozenLogs);
        long toConvert = frozen.Sum(store => store.HashBytes);
        long toMerge = IsMergeDue(partition) ? partition.Sorted.Bytes : 0;
        return toConvert + toMerge;
    }
}
