using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Studies.Options;
using IndexSim.Studies.Options.Files;
using IndexSim.Studies.Reading;
using IndexSim.Studies.Running;
using IndexSim.Studies.Scenarios;
using IndexSim.Studies.Settings;

namespace IndexSim.Studies.Tuning;

/// <summary>One case with its engine's options open to change. Everything else about it stays as it is.</summary>
internal sealed class Rig(Study study, Case one)
{
    private readonly Named<EngineSettings> _engine = study
        .Points[one.Point]
        .Engines.First(engine => engine.Name == one.Engine);

    public Case Today => one;

    public Scenario Point => study.Points[one.Point];

    public Goal Goal => study.Goal!;

    public Registry Registry => study.Registry;

    public IReadOnlyList<Dial> Dials => _engine.Type.Dials;

    public IOptionsFile File => _engine.Type.Vocabulary!.File!;

    /// <summary>The options that the scenario states.</summary>
    public Node Options => _engine.Options ?? Node.EmptyObject(_engine.Given!.Origin);

    /// <summary>The engine with some options changed, or null if its settings then disagree with one another.</summary>
    public Named<EngineSettings>? Engine(Setup setup)
    {
        if (setup.Moves.Count == 0)
        {
            return _engine;
        }

        // A key beside the type wins over the options, so it makes way for one that has changed.
        Node edited = setup.Edits.Aggregate(Options, File.Apply);
        string[] uncovered = [.. Translation(edited).Except(Translation(Options)).Select(setting => setting.Key)];
        var binder = new Binder(_ => null) { Policies = Registry.Policies };
        Named<EngineSettings>? engine = new ComponentBinder(Registry, binder, "").BindEngine(
            _engine.Given!.Without(uncovered).With("options", edited),
            "engines"
        );
        return binder.Problems.Count == 0 ? engine : null;
    }

    /// <summary>The case with those options at a scale, or null if it cannot be simulated.</summary>
    public Case? Case(Setup setup, long scale) =>
        Engine(setup) is { } engine ? CasePlanner.Variant(one, Point with { Engines = [engine] }, scale) : null;

    public JsonObject Changed(Setup setup) =>
        setup.Moves.Count == 0 ? [] : File.Changed(Options, setup.Edits).ToJson()!.AsObject();

    // Each setting that the options give the engine or one of its families.
    private IEnumerable<(string Family, string Key, string Value)> Translation(Node options)
    {
        IVocabulary vocabulary = _engine.Type.Vocabulary!;
        foreach ((string family, Node own) in vocabulary.Families(options).Prepend(("", options)))
        {
            var translated = new EngineOptions(own, "options", new Binder(_ => null));
            vocabulary.Translate(translated);
            foreach ((string key, Node value) in translated.Settings.Members)
            {
                yield return (family, key, value.Text);
            }
        }
    }
}
