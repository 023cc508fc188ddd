using IndexSim.Core;
using IndexSim.Models;

namespace IndexSim.Studies.Notes;

/// <summary>Finds the column families that none of the workload's indexes is in.</summary>
internal static class IdleFamilies
{
    /// <summary>The engine without them, so that they bear on no plan, and with a note that names them.</summary>
    public static Named<EngineSettings> Remove(Named<EngineSettings> engine, Scenario scenario)
    {
        if (engine.Settings is not LsmEngineSettings { Families.Count: > 0 } settings)
        {
            return engine;
        }

        List<IndexSpec> indexes = IndexesOf(scenario);
        ILookup<bool, KeyValuePair<string, LsmEngineSettings>> isUsed = settings.Families.ToLookup(family =>
            indexes.Exists(index => settings.FamilyOf(index) == family.Key)
        );
        if (!isUsed[false].Any())
        {
            return engine;
        }

        string idle = Listed(isUsed[false].Select(family => family.Key));
        string note =
            $"No index is in these column families, so their options have no effect: {idle}. "
            + "A table or index goes into the family that has its name. "
            + $"This workload has {Listed(indexes.Select(index => index.Name))}.";
        return engine with
        {
            Settings = settings with { Families = isUsed[true].ToDictionary() },
            Notes = [.. engine.Notes, note],
        };
    }

    private static string Listed(IEnumerable<string> names) =>
        string.Join(", ", names.Distinct().Select(name => $"\"{name}\""));

    // The workload opens its indexes in a store that only lists them, at a scale that leaves it next to no rows.
    private static List<IndexSpec> IndexesOf(Scenario scenario)
    {
        var store = new ListingStore();
        var scale = new Scale(scenario.Data.Rows);
        scenario.Workload.Settings.OpenDataset(
            new DatasetContext(scenario.Data, scale, 0, store, new Steps(CpuCosts.Free, scale))
        );
        return store.Opened;
    }

    private sealed class ListingStore : IStore
    {
        public List<IndexSpec> Opened { get; } = [];

        // No row is loaded, so the index is never called.
        public IIndex Open(IndexSpec spec)
        {
            Opened.Add(spec);
            return null!;
        }
    }
}
