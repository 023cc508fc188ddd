using System.Collections.Concurrent;
using System.Runtime.ExceptionServices;
using System.Text.Json.Nodes;
using IndexSim.Host;

namespace IndexSim.Studies;

/// <summary>What a case is doing, or that it has finished.</summary>
public sealed record CaseProgress(Case Case, string Stage, bool IsDone);

/// <summary>The library's front door: a scenario that has been read and checked, and the cases that it calls for.</summary>
public sealed class Study
{
    private readonly Node _root;
    private readonly IReadOnlyDictionary<string, Origin> _origins;

    private Study(Node root, Registry registry)
    {
        _root = root;
        var binder = new ScenarioBinder(registry, root);
        Scenario = binder.Bind();
        _origins = binder.Origins;
        var overrides = new Overrides(registry);
        Scenario At(SweepPoint point) => point.Values.Count == 0 ? Scenario
            : new ScenarioBinder(registry, point.Values.Aggregate(root, (node, value) => overrides.Apply(node, value.Path, value.Value))).Bind();
        (SweepPoint Point, Scenario Scenario)[] points = [.. Sweep.Points(root["sweep"]).Select(point => (point, At(point)))];
        Points = [.. points.Select(point => point.Scenario)];
        Cases = CasePlanner.Plan(points, (root["run"]?["scale"] ?? root).Origin);
    }

    /// <summary>The scenario as written, before its sweep is applied.</summary>
    public Scenario Scenario { get; }

    /// <summary>The scenario at each point of its sweep.</summary>
    public IReadOnlyList<Scenario> Points { get; }

    /// <summary>By sweep point, then device, then engine.</summary>
    public IReadOnlyList<Case> Cases { get; }

    public string Title => Scenario.Header.Name ?? Path.GetFileNameWithoutExtension(_root.Origin.Source);

    /// <summary>Reads a scenario file, or a bundled scenario if there is no file of that name.</summary>
    /// <param name="pathOrName">The file or the name.</param>
    /// <param name="overrides">Values to set, each written <c>path=value</c>.</param>
    /// <param name="registry">The types that the scenario may use; by default the built-in ones.</param>
    /// <exception cref="InputException">The scenario cannot be used.</exception>
    public static Study Load(string pathOrName, IEnumerable<string>? overrides = null, Registry? registry = null)
    {
        BundledScenario? bundled = File.Exists(pathOrName) ? null : Bundle.FindScenario(pathOrName);
        if (bundled is null && !Path.Exists(pathOrName))
        {
            string? nearest = Spelling.Nearest(Path.GetFileNameWithoutExtension(pathOrName), Bundle.Scenarios.Select(scenario => scenario.Name));
            throw new InputException(
                new Origin(pathOrName),
                "There is no such file or bundled scenario. " + (nearest is null ? "\"indexsim list\" shows the bundled ones." : $"Did you mean \"{nearest}\"?"));
        }

        return Parse(bundled?.Text ?? InputFile.Read(pathOrName), pathOrName, overrides, registry);
    }

    /// <summary>Reads a scenario from text. <paramref name="source"/> names it in messages.</summary>
    /// <exception cref="InputException">The scenario cannot be used.</exception>
    public static Study Parse(string text, string source = "scenario", IEnumerable<string>? overrides = null, Registry? registry = null)
    {
        registry ??= new Registry();
        Node root = NodeParser.Parse(text, new Origin(source));
        if (!root.IsObject)
        {
            throw new InputException(root.Origin, $"A scenario is an object, {{ ... }}, but this is {root.Describe()}.");
        }

        // A saved result carries the scenario that made it.
        root = root["results"] is not null && root["scenario"] is { IsObject: true } saved ? saved : root;
        var setter = new Overrides(registry);
        return new Study((overrides ?? []).Aggregate(DeviceFiles.Inline(root), (node, assignment) => DeviceFiles.Inline(setter.Apply(node, assignment))), registry);
    }

    /// <summary>Runs several studies' cases on up to <paramref name="jobs"/> threads. The results do not depend on how many.</summary>
    public static IReadOnlyList<StudyResult> RunAll(IReadOnlyList<Study> studies, int jobs, Action<CaseProgress>? progress = null, CancellationToken cancellation = default)
    {
        // A sweep repeats the cases of engines that lack its key, and those run once.
        Case[][] alike = [.. studies.SelectMany(study => study.Cases).GroupBy(one => ScenarioWriter.Fingerprint(one.Spec)).Select(group => group.ToArray())];
        var results = new ConcurrentDictionary<Case, IReadOnlyList<PhaseResult>>(ReferenceEqualityComparer.Instance);
        try
        {
            Parallel.ForEach(
                Partitioner.Create(alike, EnumerablePartitionerOptions.NoBuffering),
                new ParallelOptions { MaxDegreeOfParallelism = jobs, CancellationToken = cancellation },
                cases =>
                {
                    IReadOnlyList<PhaseResult> phases = Simulation.Run(cases[0].Spec, stage => progress?.Invoke(new CaseProgress(cases[0], stage, false)), cancellation);
                    foreach (Case one in cases)
                    {
                        results[one] = phases;
                        progress?.Invoke(new CaseProgress(one, "done", true));
                    }
                });
        }
        catch (AggregateException failure)
        {
            ExceptionDispatchInfo.Throw(failure.InnerExceptions[0]);
        }

        return [.. studies.Select(study => new StudyResult(study, [.. study.Cases.SelectMany(one => results[one].Select(phase => new CaseResult(one, phase)))]))];
    }

    public StudyResult Run(int jobs = 1, Action<CaseProgress>? progress = null, CancellationToken cancellation = default) => RunAll([this], jobs, progress, cancellation)[0];

    /// <summary>The scenario with every value filled in. Running it gives the same results.</summary>
    public JsonObject Resolved() => ScenarioWriter.Write(Scenario, _root);

    public IEnumerable<ResolvedValue> ResolvedValues() => ScenarioWriter.Flatten(ScenarioWriter.Write(Scenario, _root, showsTranslation: true), "", _origins, _root);
}
