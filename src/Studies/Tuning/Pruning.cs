using IndexSim.Studies.Reading;
using IndexSim.Studies.Running;

namespace IndexSim.Studies.Tuning;

/// <summary>A setup whose every move matters, and the same without each of them in turn.</summary>
internal sealed record Pruned(Trial Whole, IReadOnlyList<Trial> WithoutEach);

/// <summary>Drops the moves that later ones made needless, and those that gained only by chance.</summary>
internal sealed class Pruning(Bench bench, Panel panel)
{
    public Pruned Of(Setup setup)
    {
        Knob[] knobs = [.. setup.Moves.Select(move => move.Knob)];
        IReadOnlyList<Trial> trials = bench.Try([setup, .. knobs.Select(knob => setup.Without(knob))]);
        Trial whole = trials[0];
        Trial[] withoutEach = [.. trials.Skip(1)];
        Knob[] idle =
        [
            .. from one in knobs.Zip(withoutEach)
            where !whole.Beats(one.Second)
            orderby one.Second.Loss
            select one.First,
        ];
        if (idle.Length == 0)
        {
            return new Pruned(whole, withoutEach);
        }

        // Two moves may each stand in for the other.
        Knob[] dropped = whole.Beats(bench.Try(setup.Without(idle))) ? [idle[0]] : idle;
        IEnumerable<Knob> widowed = knobs.Except(dropped).Where(knob => dropped.Any(other => ArePartners(knob, other)));
        return Of(widowed.Aggregate(setup.Without(dropped), Lowered));
    }

    private static bool ArePartners(Knob one, Knob other) =>
        one.Dial.Partner == other.Dial.Setting || other.Dial.Partner == one.Dial.Setting;

    // A size that was raised for its partner's sake goes back down as far as that loses nothing.
    private Setup Lowered(Setup setup, Knob knob)
    {
        Trial start = bench.Try(setup);
        string present = setup.Moves.First(move => move.Knob == knob).Value.Text;
        List<Node> values = [.. panel.RungsOf(knob, setup.Without(knob)).Above];
        int rung = values.FindIndex(value => value.Text == present);
        bool WillDo(int lower) => !start.Beats(bench.Try(setup.With(knob, values[lower])));
        return rung > 0 ? setup.With(knob, values[Bisection.First(-1, rung, WillDo)]) : setup;
    }
}
