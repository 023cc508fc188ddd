using IndexSim.Core;
using IndexSim.Host.Running;

namespace IndexSim.Host;

/// <summary>
/// Runs a tiny case with no clock, and collects a picture of each split, flush, merge and pass of GC.
/// </summary>
internal static class Walkthrough
{
    /// <summary>
    /// Each picture with its moment. A phase with no stated length has an operation for each row, and none has a
    /// warm-up.
    /// </summary>
    public static IReadOnlyList<(string When, Picture Picture)> Run(
        CaseSpec spec,
        CancellationToken cancellation = default
    )
    {
        List<(string, Picture)> pictures = [];
        string when = "start";
        try
        {
            CaseSpec counted = spec with { Scale = Scale.Full, Mode = RunMode.Count };
            var machine = new Machine(counted, cancellation, picture => pictures.Add((when, picture)));
            when = "load";
            machine.Load();
            long done = 0;
            when = $"operation {done}";
            foreach ((int number, PhaseSpec phase) in spec.Phases.Index())
            {
                var state = new PhaseState(machine, phase, number);
                for (long i = 0; i < Operations(spec, phase); i++)
                {
                    done++;
                    when = $"operation {done}";
                    new CountRunner(machine).Run(state, 1);
                }
            }

            pictures.Add(("end", new Picture($"{machine.Dataset.LiveRows} rows", machine.Dataset.Indexes[0].Draw())));
        }
        catch (CaseStoppedException stop)
        {
            pictures.Add((when, new Picture(stop.Message, [])));
        }

        return pictures;
    }

    public static long Operations(CaseSpec spec, PhaseSpec phase) => phase.Operations ?? spec.Data.Rows;
}
