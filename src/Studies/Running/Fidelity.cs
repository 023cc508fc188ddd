using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Studies.Sizing;

namespace IndexSim.Studies.Running;

/// <summary>
/// How much of a case a search simulates. It tries many <i>drafts</i>, which are small and short, and confirms what it
/// finds in full. docs/miniature.md has how far a draft may be off.
/// </summary>
/// <param name="Scale">The miniature's.</param>
/// <param name="IsDraft">Whether the last phase is cut short.</param>
internal sealed record Fidelity(long Scale, bool IsDraft)
{
    /// <summary>
    /// Assumed: with fewer cycles of flushes or checkpoints, much of a run's writing is still to come.
    /// </summary>
    public const double FewestCycles = 2;

    // A draft takes a second or two with this many entries.
    private const double DraftEntries = 60_000;

    // It has up to this many, if that keeps some pages in its cache.
    private const double MostDraftEntries = 200_000;
    private const double DraftCache = 512 * Size.KiB;

    // The roots of many indexes would crowd that cache, so it grows with them, up to what a twin has.
    private const double IndexesPerDraft = 4;
    private const double MostWithManyIndexes = 700_000;

    // A thousand of this many calls lie beyond the p99.
    private const double DraftCalls = 100_000;

    // A run in full takes about half a minute with this many entries.
    private const double MostEntries = 2.1e6;

    /// <summary>What is added to the scenario's seed, so that a run in full does not repeat a draft's luck.</summary>
    public int SeedOffset { get; init; }

    /// <summary>
    /// A database that grows in a longer run only costs more, so growth can hide a gain but not make one.
    /// </summary>
    public Lengthening Lengthening =>
        new(FewestCycles, MostCalls: IsDraft ? 6 * DraftCalls : 2 * MostEntries, MostGrowth: 0.5);

    public static Fidelity Draft(CaseSpec spec)
    {
        double entries = spec.Data.Entries;
        double growth = Math.Max(1, CaseSize.Indexes(spec) / IndexesPerDraft);
        double byCache = spec.Host.CacheFor(spec.Engine, spec.Data) / (growth * DraftCache);
        double most = Math.Min(growth * MostDraftEntries, MostWithManyIndexes);
        double scale = Math.Clamp(byCache, entries / most, entries / Math.Min(growth * DraftEntries, most));
        return new Fidelity(Math.Max(spec.Scale.Factor, (long)scale), IsDraft: true) { SeedOffset = 1 };
    }

    /// <summary>The scenario's own scale if it states one, or else a faithful one as far as time allows.</summary>
    /// <param name="point">The scenario.</param>
    /// <param name="specs">The cases that are to be compared.</param>
    public static Fidelity Full(Scenario point, params IReadOnlyList<CaseSpec> specs)
    {
        long affordable = ScaleChoice.PowerOfTwoAbove(specs.Max(spec => CaseSize.Grown(spec).Entries) / MostEntries);
        long faithful = Math.Min(ScaleChoice.Automatic(specs, isCoarse: true), specs.Min(ScaleChoice.Trusted));
        bool fitsWhole = ScaleChoice.Automatic(specs, isCoarse: false) == 1;
        return new Fidelity(point.Run.Scale ?? Math.Max(fitsWhole ? 1 : faithful, affordable), IsDraft: false);
    }

    /// <summary>
    /// Files and pages do not shrink without end, so a coarse miniature may fill up where the real system would not.
    /// This is the scale at which to try such a case again, or null if its result stands.
    /// </summary>
    public static long? Retry(Scenario point, CaseSpec spec, PhaseResult phase)
    {
        const int Step = 4;
        long finest = Full(point, spec).Scale;
        bool isInDoubt = phase.Status is Status.OutOfSpace or Status.OutOfMemory && !ScaleChoice.IsFaithful(spec);
        return isInDoubt && finest < spec.Scale.Factor ? Math.Max(finest, spec.Scale.Factor / Step) : null;
    }

    /// <summary>A case that is at this scale already, with its seed and its length.</summary>
    public Case Cut(Case one)
    {
        CaseSpec spec = one.Spec with { Seed = unchecked(one.Spec.Seed + SeedOffset) };
        if (!IsDraft)
        {
            return one with { Spec = spec };
        }

        // A load is measured whole, since its cost rises as it goes.
        PhaseSpec last = spec.Phases[^1];
        double most =
            spec.Data.LoadOrder == LoadOrder.None
                ? double.MaxValue
                : spec.Scale.Grow(DraftCalls) / last.Workload.Profile().Effort;
        long operations = (long)Math.Max(1, Math.Min(last.ExpectedOperations(spec.Data), most));
        PhaseSpec shorter = last with { Operations = operations, Duration = null };
        return one with { Spec = spec.WithLastPhase(shorter) };
    }
}
