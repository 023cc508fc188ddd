using IndexSim.Core;
using IndexSim.Host;

namespace IndexSim.Studies.Sizing;

/// <summary>Why a candidate was not simulated, and the resource that it lacks, if it is one.</summary>
internal sealed record RuledOut(PhaseResult Phase, Finding Finding, string? Limit);

/// <summary>
/// Rules a candidate out without simulating it. Each bound is what an ideal engine could do, with no overhead, no
/// garbage and a perfect cache, so none rules out a candidate that would have passed.
/// </summary>
internal static class Bounds
{
    /// <summary>The result of a candidate that cannot pass, or null if it has to be simulated.</summary>
    public static RuledOut? RuleOut(CaseSpec spec, Requirements requirements)
    {
        // Rows that are never loaded, or are deleted, take no space and need no reads.
        bool keepsItsRows =
            spec.Data.LoadOrder != LoadOrder.None && spec.Phases.All(each => each.Workload.Profile().Deletes == 0);
        bool isOnOneDevice = spec.Device.ColdDevice is null;
        double bytes = keepsItsRows && isOnOneDevice ? spec.Engine.LeastSpace(spec.Data) : 0;
        double rate = requirements.Rate!.Value;
        return BySpace(spec, bytes, requirements.MaxFull) ?? ByCores(spec, rate) ?? ByDevice(spec, bytes, rate);
    }

    private static RuledOut? BySpace(CaseSpec spec, double bytes, double maxFull)
    {
        double full = (bytes + spec.Data.OtherData.Of(spec.Capacity)) / spec.Capacity;
        if (full > maxFull)
        {
            PhaseResult phase = NotSimulated(spec, Status.OutOfSpace, $"the rows alone take {full:0%} of the device");
            return new RuledOut(phase, new Finding(RequirementNames.Space, maxFull, full, 0, Verdict.Fail), null);
        }

        return null;
    }

    private static RuledOut? ByCores(CaseSpec spec, double rate)
    {
        double statements = spec.Phases[^1].Workload.LeastStatements;
        double most = spec.Host.Cores / (statements * spec.Host.CpuFor(spec.Engine).Operation.Seconds);
        if (spec.Engine.UsesCpu() && most < rate)
        {
            return Overloaded(spec, rate, most, "cpu", $"the cores can start {most:N0} operations a second at most");
        }

        return null;
    }

    private static RuledOut? ByDevice(CaseSpec spec, double bytes, double rate)
    {
        double? reads = LeastReadsPerOperation(spec, bytes);
        double? most = spec.Device.Array.Count * spec.Device.MostReadsPerSecond() / reads;
        if (most < rate)
        {
            string reason = $"a perfect cache leaves {reads * rate:N0} reads a second, more than the device can do";
            return Overloaded(spec, rate, most.Value, "device", reason);
        }

        return null;
    }

    private static double? LeastReadsPerOperation(CaseSpec spec, double bytes)
    {
        if (bytes == 0)
        {
            return 0;
        }

        if (spec.Host.Memory is not { } memory)
        {
            return null;
        }

        return spec.Phases[^1].Workload.LeastMisses(spec.Data, Math.Min(1, memory / bytes));
    }

    private static RuledOut Overloaded(CaseSpec spec, double rate, double most, string resource, string reason) =>
        new(
            NotSimulated(spec, Status.Overloaded, reason),
            new Finding(RequirementNames.Rate, rate, most, 0, Verdict.Fail),
            resource
        );

    private static PhaseResult NotSimulated(CaseSpec spec, Status status, string reason) =>
        new(spec.Phases[^1].Name, status, [$"Not simulated: {reason}."]);
}
