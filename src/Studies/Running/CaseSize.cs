using IndexSim.Core;
using IndexSim.Core.Stores;
using IndexSim.Host;

namespace IndexSim.Studies.Running;

/// <summary>How much work and memory a case will take, as far as can be said before it runs.</summary>
internal static class CaseSize
{
    // The most of the simulator's own memory that any model takes for an entry.
    private const double BytesPerEntry = 100;

    // A flash map keeps about eight bytes for each page of 4 KiB.
    private const double FlashMapShare = 1.0 / 500;

    // A step, in a list that grows by doubling.
    private const double BytesPerStep = 64;

    // Assumed to cover a client's own state, apart from its steps.
    private const double BytesPerClient = Size.KiB;

    // A histogram of latencies to three digits, which takes 330 KiB, and the figures of a result.
    private const double BytesPerKind = 400 * Size.KiB;

    // Assumed to cover an empty index, with its files and its workload's state.
    private const double BytesPerIndex = 64 * Size.KiB;

    // What does not grow with the data, such as the devices' queues and the measurements of a few kinds of operation.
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

    public static double Bytes(CaseSpec spec)
    {
        double data = Grown(spec).Bytes + spec.Data.OtherData.Of(spec.Capacity);
        double filled = spec.Phases.Max(phase => phase.FillTo) * spec.Capacity;
        return Math.Max(data, filled) * spec.Device.Array.Count / spec.Device.Array.DataMembers;
    }

    /// <summary>About how much of the simulator's own memory a case takes.</summary>
    public static double Memory(CaseSpec spec) =>
        BytesPerCase
        + (((Grown(spec).Entries * BytesPerEntry) + (Bytes(spec) * FlashMapShare)) / spec.Scale.Factor)
        + Overheads(spec).Sum(overhead => overhead.Bytes);

    /// <summary>A case whose settings alone need more than there is would only fail later, and less clearly.</summary>
    /// <exception cref="InputException">It does.</exception>
    public static void RequireRoom(CaseSpec spec, long available)
    {
        if (EngineMemory(spec) is { } engine && engine.Bytes > available)
        {
            throw OutOfRoom(new Origin("this machine"), engine, Memory(spec), available);
        }
    }

    /// <exception cref="InputException">The case is too large at its scale.</exception>
    public static void RequireWithinLimits(CaseSpec spec, string engine, Origin origin)
    {
        InputException Refusal(string path, string message) => new([new InputProblem(origin, path, message)]);

        long scale = spec.Scale.Factor;
        double excess = new[]
        {
            Grown(spec).Entries / Limits.SimulatedEntries,
            Bytes(spec) / Limits.SimulatedBytes,
            Effort(spec) / Limits.SimulatedOperations,
        }.Max();
        if (excess > scale)
        {
            throw Refusal(
                "run.scale",
                $"At scale {scale:N0} a case is past the limit of {Limits.SimulatedEntries:N0} simulated "
                    + $"entries, {Limits.SimulatedBytes / 1e12} TB or "
                    + $"{Limits.SimulatedOperations:N0} operations. "
                    + $"Set a scale of {Math.Ceiling(excess):N0} or more, or shorten the run."
            );
        }

        EnginePlanner planner = spec.Engine.Planner(spec.Data);
        if (planner.CheckEffort(Writes(spec) / scale, Limits.SimulatedOperations) is { } problem)
        {
            throw Refusal(
                $"engines.{Names.Camel(problem.Property)}",
                $"{engine} would take too long to simulate. {problem.Message}"
            );
        }

        // Entries and bytes at their limits fit in this, so only the overheads can take a case past it.
        double memory = Memory(spec);
        if (memory > Limits.SimulatorMemory)
        {
            throw OutOfRoom(origin, Overheads(spec).MaxBy(overhead => overhead.Bytes)!, memory, Limits.SimulatorMemory);
        }
    }

    private static InputException OutOfRoom(Origin origin, Overhead cause, double memory, double limit)
    {
        string message =
            $"A case would take about {Size.Text(memory)} of the simulator's memory, "
            + $"and the limit is {Size.Text(limit)}. {cause.Remedy}";
        return new InputException([new InputProblem(origin, cause.Path, message)]);
    }

    private static IEnumerable<Overhead> Overheads(CaseSpec spec)
    {
        yield return new Overhead(
            "workload.clients",
            spec.Phases.Max(phase => ClientMemory(spec, phase)),
            "Use fewer clients, shorter scans or transactions, or count mode."
        );
        yield return new Overhead(
            "workload.tables",
            Indexes(spec) * BytesPerIndex,
            "Use fewer tables, indexes or copies."
        );
        yield return new Overhead(
            "workload.transactions",
            spec.Phases.Max(phase => phase.Workload.Profile().Kinds) * BytesPerKind,
            "Use fewer kinds of transaction."
        );
        if (EngineMemory(spec) is { } engine)
        {
            yield return engine;
        }
    }

    private static Overhead? EngineMemory(CaseSpec spec)
    {
        int indexes = Indexes(spec);
        if (spec.Engine.Planner(spec.Data).AllocationPerIndex(Writes(spec) / indexes) is not { } allocation)
        {
            return null;
        }

        string key = Names.Camel(allocation.Property);
        string remedy = indexes > 1 ? $"Set a smaller {key}, or use fewer indexes." : $"Set a smaller {key}.";
        double bytes = allocation.Bytes / (allocation.Shrinks ? spec.Scale.Factor : 1);
        return new Overhead($"engines.{key}", indexes * bytes, remedy);
    }

    public static int Indexes(CaseSpec spec) =>
        spec.Phases[0].Workload.Profile().Indexes + spec.Data.SecondaryIndexes.Count;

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

    // A random load is merged like any other writes, into a database that is half its final size on average.
    private static double Writes(CaseSpec spec)
    {
        double writes = spec.Phases.Sum(phase => Operations(spec, phase) * phase.Workload.Profile().Writes);
        double load = spec.Data.LoadOrder == LoadOrder.Random ? spec.Data.Entries / 2 : 0;
        return writes + load;
    }

    /// <summary>Memory that does not grow with the rows, and the key that decides it.</summary>
    private sealed record Overhead(string Path, double Bytes, string Remedy);
}
