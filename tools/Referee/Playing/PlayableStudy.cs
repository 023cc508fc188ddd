using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Studies;

namespace IndexSim.Referee.Playing;

/// <summary>
/// Reads a scenario so that a real engine and its model can do the very same operations: at full size, in count mode,
/// and with a stated warm-up and length.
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

        List<string> added = [.. Needed(cases)];
        if (added.Count == 0)
        {
            return written;
        }

        warn($"The referee runs one client, and counts. It sets {string.Join(", ", added)}.");
        return Study.Load(file, [.. assignments, .. added], registry);
    }

    private static IEnumerable<string> Needed(CaseSpec[] cases)
    {
        PhaseSpec[] phases = [.. cases.SelectMany(spec => spec.Phases)];
        long rows = cases.Max(spec => spec.Data.Rows);
        if (cases.Any(spec => spec.Mode != RunMode.Count))
        {
            yield return "run.mode=count";
        }

        if (cases.Any(spec => spec.Scale.Factor != 1 || spec.Mode != RunMode.Count))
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
