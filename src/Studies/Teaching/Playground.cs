using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Models;

namespace IndexSim.Studies.Teaching;

/// <summary>What some calls cost a structure that has no cache. The writes include those of background work.</summary>
public sealed record CallCosts(double Comparisons, double Reads, double FilterProbes, double BytesWritten);

/// <summary>One structure after a story of calls.</summary>
/// <param name="Name">The engine's.</param>
/// <param name="Rows">Every key where it lies.</param>
/// <param name="Events">The splits, flushes, merges and collections that the last call set off.</param>
/// <param name="Found">The keys that the last call returned.</param>
/// <param name="Last">What the last call cost.</param>
/// <param name="Total">What all of them cost.</param>
public sealed record Structure(
    string Name,
    IReadOnlyList<PictureRow> Rows,
    IReadOnlyList<string> Events,
    IReadOnlyList<long> Found,
    CallCosts Last,
    CallCosts Total
)
{
    /// <summary>Where the last call looked, in order, if it was a get.</summary>
    public IReadOnlyList<Visit> Trail { get; init; } = [];

    /// <summary>Whether its boxes are sorted files whose keys may overlap.</summary>
    public bool HasFiles { get; init; }
}

/// <summary>Makes the same calls on a tiny B-tree, LSM tree and index+log store, which are the real models.</summary>
public static class Playground
{
    public const int ScanLength = 5;

    private static readonly Lazy<Study> Empty = new(() => Study.Parse(Bundle.FindScenario("playground")!.Text));

    public static IReadOnlyList<Structure> After(IReadOnlyList<Call> calls) =>
        [.. Empty.Value.Cases.Select(one => Play(one, calls))];

    private static Structure Play(Case one, IReadOnlyList<Call> calls)
    {
        var sandpit = new Sandpit(one.Spec);
        Tally before = sandpit.Total;
        IReadOnlyList<string> events = [];
        List<long> found = [];
        foreach (Call call in calls)
        {
            before = sandpit.Total;
            found.Clear();
            bool writes = call.Kind is CallKind.Put or CallKind.Delete;
            events = sandpit.Apply(index => found.AddRange(Make(call, index, one.Spec.Data.ValueSize)), writes);
        }

        Tally total = sandpit.Total;
        return new Structure(
            one.Engine,
            sandpit.Index.Draw(),
            events,
            found,
            Between(before, total),
            Between(new Tally(), total)
        )
        {
            Trail = sandpit.Trail,
            HasFiles = one.Spec.Engine is LsmEngineSettings,
        };
    }

    // Returns the keys that it finds.
    private static List<long> Make(Call call, IIndex index, int valueSize)
    {
        long key = Key.At(call.Key);
        switch (call.Kind)
        {
            case CallKind.Put:
                index.Put(key, new Entry(valueSize, 0));
                return [];
            case CallKind.Delete:
                index.Delete(key);
                return [];
            case CallKind.Get:
                return index.Get(key, out _) ? [call.Key] : [];
        }

        List<long> scanned = [];
        index.Seek(key);
        while (scanned.Count < ScanLength && index.Next(out long next, out _))
        {
            scanned.Add(Key.SlotOf(next));
        }

        return scanned;
    }

    private static CallCosts Between(Tally before, Tally after)
    {
        double Rise(Counter counter) => after[counter] - before[counter];
        return new CallCosts(
            Rise(Counter.Comparisons),
            Rise(Counter.Misses),
            Rise(Counter.BloomProbes),
            after.DataBytesWritten - before.DataBytesWritten
        );
    }
}
