using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Referee.Timing;
using IndexSim.Studies;

namespace IndexSim.Referee.Playing;

/// <summary>
/// Reads a scenario so that a real engine and its model can do the very same operations: at full size, and with a
/// stated warm-up and length. It is timed only if its devices can be emulated.
/// </summary>
internal static class PlayableStudy
{
    // The referee keeps a copy of each SQL table's keys in memory, and the model runs at full size too.
    private const long MostEntries = 20_000_000;
    private const long MostBytes = 20L * Size.GiB;

    public static Study Load(string file, List<string> assignments, Registry registry, Action<string> warn)
    {
        Study written = Study.Load(file, assignments, registry);
        CaseSpec[] cases = [.. written.Cases.Select(one => one.Spec)];
        if (cases.Any(spec => spec.Data.Entries > MostEntries || spec.Data.Bytes > MostBytes))
        {
            throw new InputException(
                new Origin(file),
                $"The referee loads every row for real, so it takes at most {MostEntries:N0} index entries and "
                    + $"{Size.Text(MostBytes)}. Set a smaller data.rows, and shrink the cache with it."
            );
        }

        bool isTimed = cases.All(spec => spec.Mode == RunMode.Timed && SlowDevice.Emulates(spec.Device));
        if (isTimed)
        {
            Rig.Require();
            WarnOfCores(cases, warn);
        }

        List<string> added = [.. Needed(cases, isTimed)];
        if (added.Count == 0)
        {
            return written;
        }

        string reason = isTimed
            ? "The referee plays a stated length at full size."
            : "The referee runs one client, and counts. It times only the devices simple and cloud-volume.";
        warn($"{reason} It sets {string.Join(", ", added)}.");
        return Study.Load(file, [.. assignments, .. added], registry);
    }

    private static void WarnOfCores(CaseSpec[] cases, Action<string> warn)
    {
        int cores = Environment.ProcessorCount;
        if (cases.Any(spec => spec.Host.Cores != cores))
        {
            warn(
                $"The real engine has this machine's {cores} cores. To give the model as many, set host.cores={cores}."
            );
        }
    }

    private static IEnumerable<string> Needed(CaseSpec[] cases, bool isTimed)
    {
        PhaseSpec[] phases = [.. cases.SelectMany(spec => spec.Phases)];
        long rows = cases.Max(spec => spec.Data.Rows);
        bool changesMode = !isTimed && cases.Any(spec => spec.Mode != RunMode.Count);
        if (changesMode)
        {
            yield return "run.mode=count";
        }

        if (changesMode || cases.Any(spec => spec.Scale.Factor != 1))
        {
            yield return "run.scale=1";
        }

        if (phases.Any(phase => phase.Warmup is null))
        {
            yield return $"run.warmup={rows}";
        }

        if (phases.Any(phase => phase.Operations is null && phase.Duration is null))
        {
            yield return $"run.operations={rows}";
        }
    }
}
