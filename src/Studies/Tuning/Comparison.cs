using IndexSim.Core.Metrics;
using IndexSim.Studies.Sizing;

namespace IndexSim.Studies.Tuning;

/// <summary>Says what changes gain, and what they make worse.</summary>
internal sealed class Comparison(Goal goal)
{
    // Assumed: a figure that rises by less than this share is not worth the reader's attention.
    private const double Noticeable = 0.05;

    private static readonly Metric[] Headline =
    [
        Metric.Throughput,
        Metric.LatencyP50,
        Metric.LatencyP99,
        Metric.CpuPerOp,
        Metric.ReadsPerOp,
        Metric.BytesReadPerOp,
        Metric.BytesWrittenPerOp,
        Metric.SpaceAmp,
        Metric.DiskSizePeak,
    ];

    public static IEnumerable<Effect> Effects(Trial before, Trial after)
    {
        foreach (Metric metric in Headline)
        {
            if ((before.Phase[metric], after.Phase[metric]) is ({ } was, { } becomes))
            {
                yield return new Effect(metric.Name, was, becomes);
            }
        }

        // Less would be printed as 0%.
        const double LeastStalls = 0.005;
        if (
            (before.Phase[Metric.StallShare], after.Phase[Metric.StallShare]) is ({ } held, { } newlyHeld)
            && Math.Max(held, newlyHeld) >= LeastStalls
        )
        {
            yield return new Effect(Metric.StallShare.Name, held, newlyHeld);
        }

        static double Memory(Trial trial) => MemoryLimit.Needed(trial.Case.Spec, trial.Phase);
        yield return new Effect(Effect.Memory, Memory(before), Memory(after));
    }

    public IEnumerable<Change> Changes(Pruned setup, Panel panel)
    {
        Change Of((Knob Knob, Reading.Node Value) move, Trial without) =>
            new(
                move.Knob.Option,
                move.Knob.Family,
                panel.ValueToday(move.Knob),
                move.Value.Text,
                Gain(without, setup.Whole),
                [.. Effects(without, setup.Whole).Where(effect => effect.Metric != goal.Metric && IsWorse(effect))]
            )
            {
                NeededFor = setup.Whole.Meets ? RequirementCheck.FirstMiss(without.Findings) : null,
                Caution = move.Knob.Dial.Caution,
                Risk = move.Knob.Dial.Risk,
            };
        return setup.Whole.Setup.Moves.Zip(setup.WithoutEach, Of).OrderByDescending(change => change.Gain);
    }

    private static bool IsWorse(Effect effect) =>
        effect.Metric == Metric.Throughput.Name
            ? effect.After < (1 - Noticeable) * effect.Before
            : effect.After > (1 + Noticeable) * effect.Before;

    private double? Gain(Trial before, Trial after)
    {
        double? rise = before.Value > 0 ? (after.Value / before.Value) - 1 : null;
        return goal.Maximise ? rise : -rise;
    }
}
