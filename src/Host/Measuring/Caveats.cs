using IndexSim.Core;
using IndexSim.Core.Metrics;
using static System.FormattableString;

namespace IndexSim.Host.Measuring;

/// <summary>Says which of a phase's figures may mislead, and why.</summary>
internal sealed class Caveats(Machine machine, PhaseState phase, Recorder recorder, Diagnosis diagnosis)
{
    // A figure that moves by this share between the halves of a run is not steady.
    private const double Drifting = 0.1;

    // A share of time in stalls below which they are assumed not to reach the p99.
    private const double NegligibleStalls = 0.001;

    // With fewer, under ten operations lie beyond the p99.
    private const int FewestOperations = 1000;

    // A wait of this share of the run is longer than one of its ten batches, so the run has seen few like it.
    private const double LongWait = 0.1;

    // A cause with less than this share of the writes cannot move their total by much.
    private const double NotableShare = 0.1;

    private readonly Snapshot _first = recorder.Snapshots[0];
    private readonly Snapshot _last = recorder.Snapshots[^1];

    private bool IsTimed => machine.Spec.Mode == RunMode.Timed;

    public IEnumerable<string> All()
    {
        string?[] caveats =
        [
            Overload(),
            PartOfCycle() ?? Drift(),
            ShortStalls(),
            UndoAtThreshold(),
            PurgeBehind(),
            FewOperations() ?? CutShort(),
            NoClock(),
        ];
        return caveats.OfType<string>();
    }

    private static string Change(Metric metric, double drift) =>
        double.IsInfinity(drift) ? $"{metric.Name} up from 0" : Invariant($"{metric.Name} {drift:+0%;-0%}");

    private string? Overload()
    {
        if (!diagnosis.IsOverloaded)
        {
            return null;
        }

        return Invariant($"{phase.Spec.Workload.Rate:N0} arrivals a second cannot be sustained: ")
            + $"the queue keeps growing. The limit is: {diagnosis.Bottleneck}.";
    }

    private string? PartOfCycle()
    {
        double cycles = _last.Total[Counter.BytesPut] / machine.Store.WriteCycle;
        if (cycles is not (> 0 and < 1))
        {
            return null;
        }

        // It is rounded down, since a run that falls just short has not written 100%.
        double percent = Math.Floor(100 * cycles);
        string share = percent == 0 ? "under 1%" : Invariant($"only {percent}%");
        return $"The run wrote {share} of one cycle of the engine's background work, "
            + "so write amplification is rough. Run for longer.";
    }

    private string? Drift()
    {
        string[] changes =
        [
            .. diagnosis
                .Batches.Where(figure => Math.Abs(figure.Value.Drift) > Drifting)
                .Select(figure => Change(figure.Key, figure.Value.Drift)),
        ];
        return changes.Length == 0
            ? null
            : $"Not steady: from the first half of the run to the second, {string.Join(", ", changes)}.";
    }

    // In a closed loop, a stall is recorded at its real length. With arrivals, a real one also has time to tie up
    // every client, so that reads queue behind it.
    private string? ShortStalls()
    {
        bool hasStalls = diagnosis.StallShare > NegligibleStalls && !diagnosis.IsOverloaded;
        return hasStalls && machine.Spec.Scale != Scale.Full && phase.Spec.Workload.Rate is not null
            ? "Writes stalled. A miniature's stalls are too short to tie up every client, so reads may wait less than "
                + "they really would. To check the latencies, lower run.scale."
            : null;
    }

    private string? UndoAtThreshold()
    {
        double share = _last.Total[Cause.Undo] / _last.Total.DataBytesWritten;
        if (machine.Spec.Scale == Scale.Full || share is not > NotableShare)
        {
            return null;
        }

        return Invariant($"Undo pages are {share:0%} of the writes. Whether they stay cached can turn on a small ")
            + "change, so a miniature's writeAmp can be off by half. Check it at a smaller run.scale.";
    }

    private string? PurgeBehind() =>
        _last.Total[Counter.PurgeBacklog] > NotableShare * _last.Total[Counter.Operations]
            ? "Purge cannot keep up with the writers. A real server's undo log would keep growing, and its pages would "
                + "be written and read again. That is not modelled, so diskSize and writeAmp are too low."
            : null;

    private string? FewOperations()
    {
        if (!IsTimed || recorder.Completed >= FewestOperations)
        {
            return null;
        }

        return $"Only {recorder.Completed} operations were simulated, so the figures are rough. "
            + "Run for longer, or lower run.scale.";
    }

    private string? CutShort()
    {
        Duration length = _last.Time - _first.Time;
        bool hasLongWait = recorder.Unfinished.Any(operation => operation.Wait > length * LongWait);
        if (!hasLongWait || diagnosis.IsOverloaded)
        {
            return null;
        }

        return "The run ended while some operations had been waiting for over a tenth of it. They count with "
            + "their time so far, so latencies may be too low and throughput too high. Run for longer.";
    }

    private string? NoClock()
    {
        string effects = string.Join(" ", EffectsOfNoClock());
        return effects.Length == 0
            ? null
            : $"Count mode has no clock, so some figures differ from timed mode. {effects}";
    }

    private IEnumerable<string> EffectsOfNoClock()
    {
        Tally total = _last.Total;
        if (IsTimed || total[Counter.BytesPut] == 0)
        {
            yield break;
        }

        if (_last.LogSyncs > _first.LogSyncs && phase.Spec.Workload.Clients > 1)
        {
            yield return "No two commits share a sync, which raises walAmp and bytesWrittenPerOp.";
        }

        if (total[Cause.Flush] + total[Cause.Compaction] + total[Cause.LogGc] > 0)
        {
            yield return "Background jobs never fall behind, which lowers readsPerOp, comparisonsPerOp and spaceAmp, "
                + "and moves writeAmp and flashAmp.";
        }

        if (machine.Background.Timers.Count > 0)
        {
            yield return "Timers never fire, so bytesWrittenPerOp lacks what timed checkpoints and syncs would write.";
        }
    }
}
