using System.Text.Json.Nodes;
using IndexSim.Studies.Planning;
using IndexSim.Studies.Reading;
using IndexSim.Studies.Results;
using IndexSim.Studies.Running;
using IndexSim.Studies.Scenarios;
using IndexSim.Studies.Sizing;
using IndexSim.Studies.Tuning;

namespace IndexSim.Studies;

/// <summary>
/// The library's front door: a scenario that has been read and checked, and the cases that it calls for.
/// </summary>
public sealed class Study
{
    private readonly Node _root;
    private readonly IReadOnlyDictionary<string, Origin> _origins;
    private readonly Registry _registry;
    private readonly Lazy<Dictionary<Case, string>> _keys;
    private readonly IReadOnlyList<string> _shapes;
    private string? _title;

    internal Study(Node root, Registry registry, Purpose purpose = Purpose.Run, Goal? goal = null)
    {
        _root = root;
        _registry = registry;
        Purpose = purpose;
        Goal = goal;
        using var culture = new InvariantCulture();
        var binder = new StudyBinder(registry, root);
        Scenario = binder.Written;
        _origins = binder.Origins;
        _shapes = FittedShapes.Names(root);
        List<(SweepPoint Point, Scenario Scenario)> points = binder.Points;
        if (purpose != Purpose.Run)
        {
            Origin origin = (root["requirements"] ?? root).Origin;
            Scenario Prepared(Scenario point) =>
                purpose switch
                {
                    Purpose.Size => Outlook.Peak(point, origin),
                    Purpose.Tune => Tuner.Prepare(point, goal!, origin),
                    _ => Outlook.Today(point, origin),
                };
            points =
            [
                .. points.Select(one => (one.Point, Prepared(IsSizing ? one.Scenario : Owned.Alone(one.Scenario)))),
            ];
        }

        if (IsSizing && Scenario.Purchase.Upgrade)
        {
            points = Owned.AddTo(points, Scenario, root["purchase"]!.Origin);
        }

        Points = [.. points.Select(point => point.Scenario)];
        List<Case> cases = CasePlanner.Plan(
            points,
            (root["run"]?["scale"] ?? root).Origin,
            isCoarse: IsSizing || IsForecast
        );
        Cases = IsSizing ? Screening.Candidates(cases, Points) : cases;
        _keys = new(() =>
            Cases.ToDictionary<Case, Case, string>(one => one, Fingerprint, ReferenceEqualityComparer.Instance)
        );
    }

    /// <summary>Whether the cases are candidates, to be tried against the requirements.</summary>
    public bool IsSizing => Purpose == Purpose.Size;

    /// <summary>Whether each case is followed month by month as it grows.</summary>
    public bool IsForecast => Purpose == Purpose.Forecast;

    /// <summary>What each case's options are tuned for, or null if they are not.</summary>
    public Goal? Goal { get; }

    internal Purpose Purpose { get; }

    internal Registry Registry => _registry;

    /// <summary>The scenario as written, before its sweep is applied.</summary>
    public Scenario Scenario { get; }

    /// <summary>The scenario at each point of its sweep.</summary>
    public IReadOnlyList<Scenario> Points { get; }

    /// <summary>By sweep point, then device, then engine.</summary>
    public IReadOnlyList<Case> Cases { get; }

    public string Title => Scenario.Header.Name ?? _title ?? Path.GetFileNameWithoutExtension(_root.Origin.Source);

    /// <summary>About how many calls of the index the longest case will simulate.</summary>
    public double MostSimulatedCalls => Cases.Max(one => CaseSize.Effort(one.Spec) / one.Spec.Scale.Factor);

    /// <summary>Reads a scenario file, or a bundled scenario if there is no file of that name.</summary>
    /// <param name="pathOrName">The file or the name.</param>
    /// <param name="overrides">Values to set, each written <c>path=value</c>.</param>
    /// <param name="registry">The types that the scenario may use; by default the built-in ones.</param>
    /// <exception cref="InputException">The scenario cannot be used.</exception>
    public static Study Load(string pathOrName, IEnumerable<string>? overrides = null, Registry? registry = null) =>
        Parse(ScenarioFile.ReadOrBundled(pathOrName), pathOrName, overrides, registry);

    /// <summary>Reads a scenario from text. <paramref name="source"/> names it in messages.</summary>
    /// <exception cref="InputException">The scenario cannot be used.</exception>
    public static Study Parse(
        string text,
        string source = "scenario",
        IEnumerable<string>? overrides = null,
        Registry? registry = null
    )
    {
        using var culture = new InvariantCulture();
        registry ??= new Registry();
        string[] assignments = [.. overrides ?? []];
        return new Study(WhatIf.Mark(ScenarioFile.Parse(text, source, assignments, registry), assignments), registry);
    }

    /// <summary>
    /// Runs several studies' cases on up to <paramref name="jobs"/> threads. The results do not depend on how many.
    /// </summary>
    public static IReadOnlyList<StudyResult> RunAll(
        IReadOnlyList<Study> studies,
        int jobs,
        Action<CaseProgress>? progress = null,
        CancellationToken cancellation = default
    )
    {
        var options = new RunOptions
        {
            Jobs = jobs,
            Progress = progress,
            Cancellation = cancellation,
        };
        return studies.Any(study => study.Purpose != Purpose.Run)
            ? [.. studies.Select(study => study.Run(options))]
            : CaseRunner.Run(studies, options);
    }

    /// <summary>The same scenario with its cases as candidates. Running it gives each a verdict.</summary>
    /// <exception cref="InputException">The scenario has no rate to meet.</exception>
    public Study ForSizing() => For(Purpose.Size);

    /// <summary>The same scenario with its cases as systems that grow. Running it gives each a forecast.</summary>
    /// <exception cref="InputException">The scenario has no rate to meet.</exception>
    public Study ForForecast() => For(Purpose.Forecast);

    /// <summary>The same scenario with its engines' options open. Running it finds the best for each case.</summary>
    /// <exception cref="InputException">The goal cannot be measured, or no engine has options to tune.</exception>
    public Study ForTuning(Goal goal) => For(Purpose.Tune, goal.Checked());

    internal Study For(Purpose purpose, Goal? goal = null)
    {
        // Arrivals should wait for the hardware, and not for one of the 16 workers that suit a closed loop.
        const string Workers = "workload.clients=256";
        bool hasWorkers =
            _origins.ContainsKey("workload.clients") || _root["workload"]?.AsComponent()["clients"] is not null;
        bool hasArrivals =
            goal is null || (!goal.IsThroughput && Points.Any(point => point.Requirements.Rate is not null));
        Node root = hasWorkers || !hasArrivals ? _root : new Overrides(_registry).Apply(_root, Workers);
        return new Study(root, _registry, purpose, goal) { _title = _title };
    }

    /// <summary>
    /// A shard's cases. Distinct cases are dealt out in turn, so that each shard gets a like mix of them.
    /// </summary>
    public IReadOnlyList<Case> CasesOf(Shard? shard)
    {
        if (shard is null)
        {
            return Cases;
        }

        IEnumerable<string> distinct = Cases.Select(KeyOf).Distinct();
        HashSet<string> keys = [.. distinct.Where((_, i) => i % shard.Count == shard.Index - 1)];
        return [.. Cases.Where(one => keys.Contains(KeyOf(one)))];
    }

    /// <exception cref="InterruptedException">The run was cancelled.</exception>
    public StudyResult Run(RunOptions options)
    {
        using var culture = new InvariantCulture();
        Study[] shapes =
        [
            this,
            .. FittedShapes.Others(_root).Select(root => new Study(root, _registry, Purpose, Goal)),
        ];
        if (Purpose == Purpose.Tune)
        {
            return Tuner.Run(shapes, options);
        }

        IReadOnlyList<StudyResult> results = Purpose switch
        {
            Purpose.Size => Sizer.Run(shapes, options),
            Purpose.Forecast => Forecaster.Run(shapes, OfOwnCases(options)),
            _ => CaseRunner.Run(shapes, OfOwnCases(options)),
        };
        return _shapes.Count > 0 ? ShapeRange.AddTo(results, _shapes, [.. FittedShapes.Doubts(_root)]) : results[0];
    }

    public StudyResult Run(
        int jobs = 1,
        Action<CaseProgress>? progress = null,
        CancellationToken cancellation = default
    ) =>
        Run(
            new RunOptions
            {
                Jobs = jobs,
                Progress = progress,
                Cancellation = cancellation,
            }
        );

    /// <summary>The scenario with every value filled in. Running it gives the same results.</summary>
    public JsonObject Resolved() => ScenarioWriter.Write(Scenario, _root);

    public IEnumerable<ResolvedValue> ResolvedValues() =>
        ScenarioWriter.Flatten(ScenarioWriter.Write(Scenario, _root, showsTranslation: true), "", _origins, _root);

    /// <summary>Reads the scenario of a saved result in order to show it, for which no other file is needed.</summary>
    internal static Study Open(string text, string source, SavedTraces traces, Registry registry)
    {
        Node root = ScenarioFile.Parse(text, source).Relocate(origin => origin with { Opened = traces });
        return new Study(new KeySpeller(registry).Respell(root), registry);
    }

    /// <summary>Text that is the same for two points exactly when they ask the same of a case.</summary>
    internal static string Fingerprint(Scenario point) =>
        string.Concat(
            new object[] { point.Requirements, point.Prices, point.Purchase }.Select(one =>
                Setting.Write(one).ToJsonString()
            )
        ) + point.Growth?.Fingerprint();

    /// <summary>Whether the scenario or one of its presets gives a key a value.</summary>
    internal bool IsStated(string path) => _origins.ContainsKey(path);

    /// <summary>Text that is the same for two cases exactly when their results will be.</summary>
    internal string KeyOf(Case one) => _keys.Value[one];

    /// <summary>The planned case that another was made from, with other hardware or at another scale.</summary>
    internal Case Planned(Case variant) => Cases.First(variant.IsAt);

    /// <summary>Gives a scenario that has no name the title that it had in its own file.</summary>
    internal Study Titled(string? title)
    {
        _title = title;
        return this;
    }

    // A caller counts the cases that it knows of, which are not those of the other shapes.
    private RunOptions OfOwnCases(RunOptions options) =>
        options with
        {
            Progress = options.Progress is not { } report
                ? null
                : progress =>
                    report(progress with { IsDone = progress.IsDone && _keys.Value.ContainsKey(progress.Case) }),
        };

    private string Fingerprint(Case one)
    {
        string fingerprint = ScenarioWriter.Fingerprint(one.Spec);
        if (Purpose == Purpose.Run)
        {
            return fingerprint;
        }

        // What a candidate costs in an upgrade depends on which engine and device it is.
        Scenario point = Points[one.Point];
        string upgrade = point.Owned is null
            ? ""
            : $"{one.Engine} {one.Device} {point.IsKept} {Setting.Write(point.Owned.Host)} "
                + $"{Setting.Write(point.Owned.Device.Settings)}";
        return $"{fingerprint}{Fingerprint(point)} {Purpose} {Goal?.Fingerprint()} {upgrade}";
    }
}
