using IndexSim.Reports.Documents;

namespace IndexSim.Reports.Experiments;

/// <summary>A slider with a few fixed stops, so that no setting of it makes a long run.</summary>
/// <param name="Key">Its name in a link.</param>
/// <param name="Label">What it sets.</param>
/// <param name="Stops">Its values in order, each written as a command line takes it.</param>
/// <param name="Usual">The value that it starts at.</param>
public sealed record Control(string Key, string Label, IReadOnlyList<string> Stops, string Usual);

/// <summary>One view of the laboratory: some sliders, the formulas' answer, and simulations beside it.</summary>
public abstract class Experiment
{
    private protected Experiment() { }

    public static IReadOnlyList<Experiment> All { get; } =
    [new FiveMinuteExperiment(), new LsmCostExperiment(), new StallExperiment(), new FlashExperiment()];

    /// <summary>Its name in a link.</summary>
    public abstract string Name { get; }

    public abstract string Title { get; }

    /// <summary>Its title in a menu.</summary>
    public abstract string ShortTitle { get; }

    /// <summary>Paragraphs of plain text, with code between backticks.</summary>
    public abstract IReadOnlyList<string> Introduction { get; }

    public abstract IReadOnlyList<Control> Controls { get; }

    /// <summary>
    /// A value for each control: the one that is asked for if that is one of its stops, or else the usual one.
    /// </summary>
    public IReadOnlyDictionary<string, string> Choose(Func<string, string?> asked) =>
        Controls.ToDictionary(
            control => control.Key,
            control => asked(control.Key) is { } value && control.Stops.Contains(value) ? value : control.Usual
        );

    /// <summary>The commands that print the same figures.</summary>
    public abstract IReadOnlyList<string> Commands(IReadOnlyDictionary<string, string> chosen);

    /// <summary>
    /// Ever fuller answers. The first needs no simulation, and each later one is worked out only when it is asked for.
    /// </summary>
    public abstract IEnumerable<Document> Answers(
        IReadOnlyDictionary<string, string> chosen,
        CancellationToken cancellation
    );
}
