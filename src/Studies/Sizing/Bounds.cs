using IndexSim.Core;
using IndexSim.Host;

namespace IndexSim.Studies;

/// <summary>
/// Rules a candidate out without simulating it. Each bound is what an ideal engine could do, with no overhead, no
/// garbage and a perfect cache, so none rules out a candidate that would have passed.
/// </summary>
internal static class Bounds
{
    /// <summary>The result of a candidate that cannot pass, or null if it has to be simulated.</summary>
    public static (PhaseResult Phase, Finding Finding, string? Limit)? RuleOut(CaseSpec spec, Requirements requirements)
    {
        PhaseSpec phase = spec.Phases[^1];
        (PhaseResult, Finding, string?) Fail(
            Status status,
            string name,
            double required,
            double best,
            string? limit,
            string why
        ) =>
            (
                new PhaseResult(phase.Name, status, [$"Not simulated: {why}."]),
                new Finding(name, required, best, 0, Verdict.Fail),
                limit
            );

        // Rows that are never loaded, or are deleted, take no space and need no reads.
        bool keepsItsRows =
            spec.Data.LoadOrder != LoadOrder.None && spec.Phases.All(each => each.Workload.Profile().Deletes == 0);
        double bytes = keepsItsRows ? spec.Engine.LeastSpace(spec.Data) : 0;
        double full = (bytes + spec.Data.OtherData.Of(spec.Capacity)) / spec.Capacity;
        if (full > requirements.MaxFull)
        {
            return Fail(
                Status.OutOfSpace,
                Judge.Space,
                requirements.MaxFull,
                full,
                null,
                $"the rows alone take {full:0%} of the device"
            );
        }

        double rate = requirements.Rate!.Value;
        double byCores = spec.Host.Cores / spec.Host.Cpu.Operation.Seconds;
        if (spec.Engine.UsesCpu() && byCores < rate)
        {
            return Fail(
                Status.Overloaded,
                Judge.Rate,
                rate,
                byCores,
                "cpu",
                $"the cores can start {byCores:N0} operations a second at most"
            );
        }

        double? reads =
            bytes == 0 ? 0
            : spec.Host.Memory is { } memory ? phase.Workload.LeastMisses(spec.Data, Math.Min(1, memory / bytes))
            : null;
        double? byDevice = spec.Device.Array.Count * spec.Device.MostReadsPerSecond() / reads;
        return byDevice < rate
            ? Fail(
                Status.Overloaded,
                Judge.Rate,
                rate,
                byDevice.Value,
                "device",
                $"a perfect cache leaves {reads * rate:N0} reads a second, more than the device can do"
            )
            : null;
    }
}
