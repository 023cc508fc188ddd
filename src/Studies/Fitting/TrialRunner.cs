using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Studies.Reading;
using IndexSim.Studies.Running;
using IndexSim.Studies.Scenarios;

namespace IndexSim.Studies.Fitting;

/// <summary>Simulates a scenario with some values set: in full, or as a smaller and shorter draft.</summary>
internal sealed class TrialRunner
{
    // A twin is kept within this many simulated entries, so that the dozens of runs of a fit take under a minute.
    private const double MostEntries = 700_000;

    // A draft takes about a second with this many entries and operations.
    private const double DraftEntries = 300_000;
    private const double DraftOperations = 120_000;

    // Assumed: with a smaller cache, a draft's roots and log pages would crowd its data out.
    private const double DraftCache = 4 * Size.MiB;

    private readonly Registry _registry;
    private readonly RunOptions _options;
    private readonly Node? _draftRun;

    public TrialRunner(Node root, Registry registry, RunOptions options)
    {
        _registry = registry;
        _options = options with { Jobs = 1 };
        Study = new Study(root, registry);
        CaseSpec spec = Study.Cases.MaxBy(one => one.Spec.Data.Entries / one.Spec.Scale.Factor)!.Spec;
        long scale = spec.Scale.Factor;
        // Another command might choose another scale, at which the fitted values would give other figures.
        if (Study.Scenario.Run.Scale is null && (scale > 1 || spec.Data.Entries > MostEntries))
        {
            scale = Math.Max(scale, (long)Math.Ceiling(spec.Data.Entries / MostEntries));
            ChosenScale = scale;
            root = root.With("run", Run(root, ("scale", scale)));
        }

        Root = root;
        _draftRun = DraftRun(root, spec, scale);
    }

    /// <summary>The scenario that is fitted.</summary>
    public Node Root { get; }

    public Study Study { get; }

    /// <summary>The scale that was set in it, if it runs as a miniature and stated none.</summary>
    public long? ChosenScale { get; }

    public bool HasDrafts => _draftRun is not null;

    public Trial Run(Node? values, bool isDraft)
    {
        Node root = values is null ? Root : FittedShapes.Apply(Root, values);
        root = isDraft && _draftRun is not null ? root.With("run", _draftRun) : root;
        var study = new Study(root, _registry);
        long[] otherCaches =
        [
            .. study
                .Scenario.Expect.Select(one => one.Cache)
                .OfType<long>()
                .Distinct()
                .Where(cache =>
                    study.Cases.All(one => one.Spec.Host.CacheFor(one.Spec.Engine, one.Spec.Data) != cache)
                ),
        ];
        Study WithCache(long cache) => new(new Overrides(_registry).Apply(root, $"host.cache={cache}"), _registry);

        IReadOnlyList<StudyResult> results = CaseRunner.Run([study, .. otherCaches.Select(WithCache)], _options);
        return new Trial([
            .. Check.All(results[0], expected => expected.Role != ExpectationRole.Earlier),
            .. results
                .Skip(1)
                .SelectMany(result =>
                    Check.All(result, expected => expected is { Cache: not null, Role: not ExpectationRole.Earlier })
                ),
        ]);
    }

    private static Node Run(Node root, params (string Key, long Value)[] keys) =>
        keys.Aggregate(root["run"] ?? Node.EmptyObject(root.Origin), (run, one) =>
            run.With(one.Key, Node.From(one.Value, root.Origin))
        );

    // Only a steady state can be measured over a shorter run.
    private static Node? DraftRun(Node root, CaseSpec spec, long scale)
    {
        bool isSteady = root["phases"] is null && spec.Phases is [{ Duration: null, Warmup: null }];
        if (!isSteady || spec.Data.LoadOrder == LoadOrder.None)
        {
            return null;
        }

        double byCache = spec.Host.CacheFor(spec.Engine, spec.Data) / DraftCache;
        long coarser = (long)Math.Max(scale, Math.Min(Math.Ceiling(spec.Data.Entries / DraftEntries), byCache));
        long operations = (long)(coarser * DraftOperations / spec.Phases[0].Workload.Profile().Effort);
        return operations < spec.Phases[0].ExpectedOperations(spec.Data)
                ? Run(root, ("scale", coarser), ("operations", Math.Max(1, operations)))
            : coarser > scale ? Run(root, ("scale", coarser))
            : null;
    }
}
