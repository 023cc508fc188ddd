using IndexSim.Studies.Running;

namespace IndexSim.Studies.Sizing;

/// <summary>Says which of a sizing's cases are tried, and at what scale they are tried first.</summary>
internal static class Screening
{
    // Screening candidates with this many entries between them takes about a minute.
    private const double EntryBudget = 3e6;

    /// <summary>If there are many cases, or each is a search, they get the scale of a draft.</summary>
    public static List<Case> Candidates(List<Case> planned, IReadOnlyList<Scenario> points)
    {
        List<Case> cases = [.. planned.Where(one => !RepeatsKept(one, points[one.Point]))];
        double entries = cases.Sum(one => one.Spec.Data.Entries / one.Spec.Scale.Factor);
        if (entries <= EntryBudget && !points.Any(point => point.Purchase.Search))
        {
            return cases;
        }

        // Cases of one size share a scale, so that they differ only in what the scenario says.
        Dictionary<long, long> scales = cases
            .GroupBy(one => one.Spec.Data.Rows)
            .ToDictionary(size => size.Key, size => size.Min(one => Fidelity.Draft(one.Spec).Scale));
        bool KeepsScale(Case one) => points[one.Point] is { Run.Scale: not null, Purchase.Search: false };
        return [.. cases.Select(one => KeepsScale(one) ? one : CasePlanner.Rescale(one, scales[one.Spec.Data.Rows]))];
    }

    // An upgrade has a point of its own for what it keeps.
    private static bool RepeatsKept(Case one, Scenario point)
    {
        static bool AreAlike(object settings, object other) =>
            Setting.Write(settings).ToJsonString() == Setting.Write(other).ToJsonString();
        return point is { IsKept: false, Purchase.Search: false, Owned: { } owned }
            && (one.Engine, one.Device) == (owned.Engine.Name, owned.Device.Name)
            && AreAlike(one.Spec.Engine, owned.Engine.Settings)
            && AreAlike(one.Spec.Device, owned.Device.Settings)
            && one.Spec.Host == owned.Host;
    }
}
