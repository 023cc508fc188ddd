using IndexSim.Studies.Notes;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Scenarios;

/// <summary>
/// Binds a scenario as written and at each point of its sweep, and reports the problems of them all together.
/// </summary>
internal sealed class StudyBinder
{
    // More than anyone reads at once, and few enough that a long sweep of bad values is refused quickly.
    private const int EnoughProblems = 100;

    private readonly List<InputProblem> _problems = [];
    private readonly Registry _registry;
    private readonly Node _root;
    private readonly HashSet<string> _varied;
    private readonly HashSet<string> _applicable;

    /// <exception cref="InputException">The scenario or a point of its sweep cannot be used.</exception>
    public StudyBinder(Registry registry, Node root)
    {
        _registry = registry;
        _root = root;
        var binder = new ScenarioBinder(registry, root);
        Scenario? written = Try(binder.Bind);
        IReadOnlyList<SweepPoint> sweep = Try(() => Sweep.Points(root["sweep"], registry)) ?? [];
        _varied = [.. VariedAxes(sweep)];
        _applicable = ApplicableAxes(sweep);
        HashSet<Node> tried = new(ReferenceEqualityComparer.Instance);
        long cases = LeastCases(written, sweep) > Limits.Cases ? long.MaxValue : 0;
        foreach (SweepPoint point in sweep)
        {
            if (_problems.Count >= EnoughProblems || cases > Limits.Cases)
            {
                break;
            }

            // Once the study is known to be refused, only a value that has not been tried can add to the reasons.
            if (_problems.Count > 0 && point.Values.All(value => tried.Contains(value.Value)))
            {
                continue;
            }

            tried.UnionWith(point.Values.Select(value => value.Value));
            Scenario? scenario = point.Values.Count == 0 ? Annotate(written, root, []) : BindAt(point);
            if (scenario is not null)
            {
                Points.Add((point, scenario));
                cases += scenario.Engines.Count * scenario.Devices.Count;
            }
        }

        if (cases > Limits.Cases)
        {
            _problems.Add(
                new InputProblem(
                    (root["sweep"] ?? root).Origin,
                    "",
                    $"Engines times devices times sweep points is more than the limit of {Limits.Cases:N0} "
                        + "cases. List fewer, or split the scenario."
                )
            );
        }

        string[] currencies = [.. Points.Select(point => point.Scenario.Prices.Currency).Distinct()];
        if (currencies.Length > 1)
        {
            string message =
                $"The sweep has prices in {string.Join(" and ", currencies)}. "
                + "A scenario has one currency, which prices.currency names.";
            _problems.Add(new InputProblem(root["sweep"]!.Origin, "sweep", message));
        }

        if (_problems.Count > 0)
        {
            throw new InputException([.. _problems.OrderBy(problem => problem.Origin.Line)]);
        }

        // Only the swept prices may have named the currency.
        Prices prices = written!.Prices with { Currency = currencies.FirstOrDefault(written.Prices.Currency) };
        Written = Annotate(written with { Prices = prices }, root, [])!;
        Origins = binder.Origins;
    }

    public Scenario Written { get; }

    public IReadOnlyDictionary<string, Origin> Origins { get; }

    public List<(SweepPoint Point, Scenario Scenario)> Points { get; } = [];

    // Binding thousands of points takes seconds, which a sweep that is sure to be refused is spared.
    private static long LeastCases(Scenario? written, IReadOnlyList<SweepPoint> sweep)
    {
        // Of the paths that have no dot, only the seed leaves the lists of engines and devices as they are.
        IEnumerable<string> paths = sweep.Take(1).SelectMany(point => point.Values).Select(axis => axis.Path);
        bool replacesLists = paths.Any(path => path != "seed" && !path.Contains('.'));
        return written is null || replacesLists ? 0 : (long)sweep.Count * written.Engines.Count * written.Devices.Count;
    }

    private static IEnumerable<string> VariedAxes(IReadOnlyList<SweepPoint> sweep) =>
        from value in sweep.SelectMany(point => point.Values)
        group value.Value by value.Path into axis
        where axis.Any(value => !ReferenceEquals(value, axis.First()))
        select axis.Key;

    // An earlier axis may change the engines or devices, so that a later one finds its key at only some points.
    private HashSet<string> ApplicableAxes(IReadOnlyList<SweepPoint> sweep)
    {
        HashSet<string> applicable = [];
        foreach (SweepPoint point in sweep.TakeWhile(point => applicable.Count < point.Values.Count))
        {
            applicable.UnionWith(Apply(point).Places.Where(axis => axis.Value.Count > 0).Select(axis => axis.Key));
        }

        return applicable;
    }

    // The scenario at a point, and where each axis set its value. An axis that has no place is left out of the first.
    private (Node Swept, Dictionary<string, IReadOnlyList<Place>> Places) Apply(SweepPoint point)
    {
        var overrides = new Overrides(_registry);
        Dictionary<string, IReadOnlyList<Place>> places = [];
        Node swept = _root;
        foreach ((string path, Node value) in point.Values)
        {
            places[path] = overrides.Places(swept, path);
            if (places[path].Count > 0)
            {
                swept = overrides.Apply(swept, path, value);
            }
        }

        return (swept, places);
    }

    private Scenario? BindAt(SweepPoint point)
    {
        (Node swept, Dictionary<string, IReadOnlyList<Place>> places) = Apply(point);

        // An axis that has no place at any point is a mistake, and applying it gives the reason.
        foreach ((string path, Node value) in point.Values.Where(axis => !_applicable.Contains(axis.Path)))
        {
            Try(() => new Overrides(_registry).Apply(swept, path, value));
        }

        Scenario? scenario = Try(new ScenarioBinder(_registry, swept).Bind);
        return Annotate(scenario, swept, places.Where(axis => _varied.Contains(axis.Key)).ToDictionary());
    }

    private Scenario? Annotate(Scenario? scenario, Node root, Dictionary<string, IReadOnlyList<Place>> axes) =>
        scenario is null ? null : new PointNotes(scenario, root, axes, _registry).Annotated();

    private T? Try<T>(Func<T> step)
        where T : class
    {
        try
        {
            return step();
        }
        catch (InputException refusal)
        {
            _problems.AddRange([.. refusal.Problems.Except(_problems)]);
            return null;
        }
    }
}
