using IndexSim.Studies.Options.Files;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Tuning;

/// <summary>A dial of one column family or, if that is null, of the whole engine.</summary>
internal sealed record Knob(Dial Dial, string Option, string? Family)
{
    public OptionEdit At(Node value) => new(Option, value, Dial.Scope, Family) { Elsewhere = Dial.Elsewhere };
}

/// <summary>The knobs that have been moved from today's values, in the order of their first moves.</summary>
internal sealed record Setup(IReadOnlyList<(Knob Knob, Node Value)> Moves)
{
    public static Setup Today { get; } = new([]);

    public IReadOnlyList<OptionEdit> Edits => [.. Moves.Select(move => move.Knob.At(move.Value))];

    public bool Has(Knob knob) => Moves.Any(move => move.Knob == knob);

    public Setup With(Knob knob, Node value) =>
        new(
            Has(knob) ? [.. Moves.Select(move => move.Knob == knob ? (knob, value) : move)] : [.. Moves, (knob, value)]
        );

    public Setup Without(params IReadOnlyList<Knob> knobs) => new([.. Moves.Where(move => !knobs.Contains(move.Knob))]);
}
