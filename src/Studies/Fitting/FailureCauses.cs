using IndexSim.Core;

namespace IndexSim.Studies.Fitting;

/// <summary>Says why no values fit, from the nearest trial and from the one in which nothing had been moved.</summary>
internal static class FailureCauses
{
    public static IEnumerable<string> Of(Trial nearest, Trial start, OpenValues open)
    {
        if (nearest.Checks.FirstOrDefault(check => check.Result.Phase.Status != Status.Ok)?.Result is { } stopped)
        {
            return
            [
                stopped.IsFinished
                    ? "The simulated system cannot keep up with the rate, "
                        + $"and its limit is {stopped.Phase.Bottleneck}. "
                        + "Describe the real device and host, or give the workload more clients."
                    : stopped.Warnings[^1],
            ];
        }

        IEnumerable<string> causes =
            from failure in nearest.Failures
            let before = start.Checks[nearest.Checks.ToList().IndexOf(failure.Check)]
            select Cause(failure.Check, failure.Target, before, open);
        return causes.Distinct();
    }

    private static string Cause(Check check, Target target, Check before, OpenValues open)
    {
        string metric = check.Expectation.Metric!;
        if (check.Simulated is null)
        {
            return $"{metric}: {check.Absence}";
        }

        bool isTooLow = Trial.Excess(check, target) < 0;
        bool uniformIsTooLow = isTooLow && before.Outcome == Outcome.Failed && Trial.Excess(before, target) < 0;
        string cause = target.Influence switch
        {
            Influence.Other => "It hardly follows skew, the bytes of an update or the processor's speed. "
                + "Check the sizes of the data and the engine's options.",
            Influence.CpuTime
            or Influence.Latency
            or Influence.Throughput when !open.IsSpeedOpen && open.Tables.Count == 0 =>
                "The scenario states both the keys and host.cpu.speed. Remove one that you do not know.",
            Influence.CpuTime or Influence.Latency or Influence.Throughput =>
                $"No processor from {ShapeUnknowns.LeastSpeed} to {ShapeUnknowns.MostSpeed} times the reference "
                    + "gives it along with the other figures. Check the device, the clients and the cores.",
            _ when open.Tables.Count == 0 => "The scenario states which rows are chosen, so there is no skew to move. "
                + "Remove distribution or theta if you do not know them.",
            Influence.Misses or Influence.IndexMisses when uniformIsTooLow =>
                "Even uniform keys miss less. The real cache may be smaller or still filling, the data may be "
                    + "larger, or scans, a backup or vacuum may read what the counts of calls do not show.",
            Influence.Writes or Influence.Log when uniformIsTooLow =>
                "Even uniform keys write less. If new rows do not come in key order, set data.loadOrder to random. "
                    + "Otherwise a load, a rebuild or another database may have been writing, "
                    + "or an option may be missing.",
            Influence.Writes or Influence.Log when !isTooLow =>
                "No skew writes so little along with the other figures. "
                    + "The capture may be shorter than a cycle of checkpoints or compactions, so take a longer one.",
            _ when check.Expectation.Cache is not null => "No shape gives the misses at both sizes of cache, "
                + "so the traffic may have differed between the captures.",
            _ => "No skew gives it along with the other figures, "
                + "which may have been measured at different times or under different options.",
        };
        return $"{metric} is too {(isTooLow ? "low" : "high")}. {cause}";
    }
}
