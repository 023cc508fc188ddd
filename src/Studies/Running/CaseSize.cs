using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Models;

namespace IndexSim.Studies;

/// <summary>How much work and memory a case will take, as far as can be said before it runs.</summary>
internal static class CaseSize
{
    // The simulator's own memory: the most that a model takes for an entry, a flash map, and a step in a list that
    // grows by doubling.
    private const double BytesPerEntry = 100;
    private const double FlashMapShare = 1.0 / 500;
    private const double BytesPerStep = 64;
    private const double BytesPerClient = Size.KiB;

    // What does not grow with the data: latency histograms for up to 100 kinds of operation, and the empty indexes of
    // many tables.
    private const double BytesPerCase = 64 * Size.MiB;

    /// <summary>The data with the rows that its phases insert, times a margin for each.</summary>
    public static DataSettings Grown(CaseSpec spec, Func<PhaseSpec, double>? margin = null)
    {
        double inserts = spec.Phases.Sum(phase =>
            Operations(spec, phase) * phase.Workload.Profile().Inserts * (margin?.Invoke(phase) ?? 1)
        );
        double rows =
            spec.Data.LoadOrder == LoadOrder.None ? Math.Max(spec.Data.Rows, inserts) : spec.Data.Rows + inserts;
        return spec.Data with { Rows = (long)Math.Min(rows, 1e17) };
    }

    public static double Effort(CaseSpec spec) =>
        spec.Phases.Sum(phase => Operations(spec, phase) * phase.Workload.Profile().Effort);

    public static double Bytes(CaseSpec spec) =>
        Math.Max(
            Grown(spec).Bytes + spec.Data.OtherData.Of(spec.Capacity),
            spec.Phases.Max(phase => phase.FillTo) * spec.Capacity
        )
        * spec.Device.Array.Count
        / spec.Device.Array.DataMembers;

    /// <summary>About how much of the simulator's own memory a case takes.</summary>
    public static double Memory(CaseSpec spec) =>
        BytesPerCase
        + (((Grown(spec).Entries * BytesPerEntry) + (Bytes(spec) * FlashMapShare)) / spec.Scale.Factor)
        + spec.Phases.Max(phase => ClientMemory(spec, phase));

    /// <exception cref="InputException">The case is too large at its scale.</exception>
    public static void RequireWithinLimits(CaseSpec spec, string engine, Origin origin)
    {
        long scale = spec.Scale.Factor;
        double excess = new[]
        {
            Grown(spec).Entries / Limits.SimulatedEntries,
            Bytes(spec) / Limits.SimulatedBytes,
            Effort(spec) / Limits.SimulatedOperations,
        }.Max();
        if (excess > scale)
        {
            throw new InputException([
                new InputProblem(
                    origin,
                    "run.scale",
                    $"At scale {scale:N0} a case is past the limit of {Limits.SimulatedEntries:N0} simulated "
                        + $"entries, {Limits.SimulatedBytes / 1e12} TB or "
                        + $"{Limits.SimulatedOperations:N0} operations. "
                        + $"Set a scale of {Math.Ceiling(excess):N0} or more, or shorten the run."
                ),
            ]);
        }

        if (EntriesRewritten(spec) / scale > Limits.SimulatedOperations)
        {
            throw new InputException([
                new InputProblem(
                    origin,
                    "engines.components",
                    $"With so few components, the merges of {engine} would rewrite more than the limit of "
                        + $"{Limits.SimulatedOperations:N0} simulated entries. "
                        + "Use more components or a larger memtableSize, or shorten the run."
                ),
            ]);
        }

        // Entries and bytes at their limits fit in this, so only the clients' steps can take a case past it.
        if (Memory(spec) is > Limits.SimulatorMemory and var memory)
        {
            throw new InputException([
                new InputProblem(
                    origin,
                    "workload.clients",
                    $"A case would take about {Size.Text(memory)} of the simulator's memory, "
                        + $"and the limit is {Size.Text(Limits.SimulatorMemory)}. "
                        + "Use fewer clients, shorter scans or transactions, or count mode."
                ),
            ]);
        }
    }

    // In timed mode each client holds the steps of a whole operation: about one for each call and each page that it
    // scans.
    private static double ClientMemory(CaseSpec spec, PhaseSpec phase)
    {
        WorkloadProfile profile = phase.Workload.Profile();
        double rows = Math.Min(profile.RowsScanned, profile.Calls * Grown(spec).Rows / spec.Scale.Factor);
        double steps = profile.Calls + (rows * Math.Min(1, spec.Data.Bytes / (double)spec.Data.Rows / Size.Page));
        return spec.Mode == RunMode.Count ? 0 : phase.Workload.Clients * (BytesPerClient + (steps * BytesPerStep));
    }

    private static double Operations(CaseSpec spec, PhaseSpec phase) =>
        (phase.Warmup ?? 0) + phase.ExpectedOperations(spec.Data);

    // With a stated number of components, the ratio between them grows with the data, and each write costs that many
    // entries in a merge.
    private static double EntriesRewritten(CaseSpec spec) =>
        spec.Engine is not RollingLsmSettings { Components: { } components } rolling
            ? 0
            : Math.Pow(spec.Data.Bytes / rolling.MemtableSize, 1.0 / (components - 1))
                * (
                    spec.Phases.Sum(phase => Operations(spec, phase) * phase.Workload.Profile().Writes)
                    + (spec.Data.LoadOrder == LoadOrder.Random ? spec.Data.Entries / 2 : 0)
                );
}
