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

    /// <exception cref="InputException">The scenario or a point of its sweep cannot be used.</exception>
    public StudyBinder(Registry registry, Node root)
    {
        var binder = new ScenarioBinder(registry, root);
        Scenario? written = Try(binder.Bind);
        IReadOnlyList<SweepPoint> sweep = Try(() => Sweep.Points(root["sweep"], registry)) ?? [];
        HashSet<Node> tried = new(ReferenceEqualityComparer.Instance);
        long cases = 0;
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
            Scenario? scenario = point.Values.Count == 0 ? written : BindAt(point, registry, root);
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

        if (_problems.Count > 0)
        {
            throw new InputException([.. _problems.OrderBy(problem => problem.Origin.Line)]);
        }

        Written = written!;
        Origins = binder.Origins;
    }

    public Scenario Written { get; }

    public IReadOnlyDictionary<string, Origin> Origins { get; }

    public List<(SweepPoint Point, Scenario Scenario)> Points { get; } = [];

    private Scenario? BindAt(SweepPoint point, Registry registry, Node root)
    {
        var overrides = new Overrides(registry);
        Node swept = root;
        foreach ((string path, Node value) in point.Values)
        {
            swept = Try(() => overrides.Apply(swept, path, value)) ?? swept;
        }

        return Try(new ScenarioBinder(registry, swept).Bind);
    }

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
