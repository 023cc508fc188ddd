using IndexSim.Core;
using IndexSim.Core.Metrics;

namespace IndexSim.Host.Measuring;

/// <summary>
/// Turns what a recorder saw of the miniature into metrics at full size. <see cref="Metric"/> declares each one.
/// </summary>
internal sealed class PhaseSummary(Machine machine, PhaseState phase, Recorder recorder)
{
    private const double SecondsPerDay = 86_400;

    // The same year as that of a scenario's times, which has no leap days.
    private const double DaysPerYear = 365;

    private readonly OrderedDictionary<string, double> _metrics = [];
    private readonly Scale _scale = machine.Spec.Scale;
    private readonly Snapshot _first = recorder.Snapshots[0];
    private readonly Snapshot _last = recorder.Snapshots[^1];
    private readonly Tally _foreground = phase.Foreground();
    private readonly Tally _total = phase.Total();
    private readonly Diagnosis _diagnosis = new(machine, phase, recorder);

    private bool IsTimed => machine.Spec.Mode == RunMode.Timed;

    private double Seconds => (_last.Time - _first.Time).Seconds;

    private double Operations => _total[Counter.Operations];

    public PhaseResult Result()
    {
        IndexShape[] shapes = [.. machine.Dataset.Indexes.Select(index => index.Describe())];
        if (IsTimed)
        {
            AddTimes();
        }

        AddCosts();
        AddWrites();
        AddSpace(shapes);
        AddKinds();
        AddOwnCosts();
        return new PhaseResult(
            phase.Spec.Name,
            _diagnosis.IsOverloaded ? Status.Overloaded : Status.Ok,
            [.. phase.Warnings, .. new Caveats(machine, phase, recorder, _diagnosis).All()]
        )
        {
            Metrics = _metrics,
            Confidence = new Confidence(machine.Spec, recorder, _diagnosis).Of(_metrics),
            Bottleneck = IsTimed ? _diagnosis.Bottleneck : null,
            Timeline = new Timeline(recorder, _scale).Series(IsTimed, _diagnosis.IsOverloaded),
            Levels = shapes[0].Levels,
        };
    }

    private void Add(Metric metric, double? value) => Add(metric.Name, value);

    // With no kind, the figure is that of all operations together.
    private void Add(Metric metric, string? kind, double value) =>
        Add(kind is null ? metric : metric.OfKind(kind), value);

    // A ratio with nothing below the line does not apply, and is left out.
    private void Add(string name, double? value)
    {
        if (value is { } number && double.IsFinite(number))
        {
            _metrics[name] = number;
        }
    }

    private void AddTimes()
    {
        AddLatencies(kind: null, ResponseTimes.Together(recorder.Latencies));
        if (Metric.LatencyMean.In(_metrics) is not null)
        {
            Add(Metric.InFlight, recorder.SecondsInFlight / Seconds);
            double[] tails = [.. recorder.Snapshots.Skip(1).Select(slice => slice.P99).Order()];
            Add(Metric.LatencyP99Swing, tails[^1] / tails[tails.Length / 2]);
        }

        Add(Metric.Elapsed, _scale.Grow(Seconds));
        Add(Metric.StallShare, _diagnosis.StallShare);
        Add(Metric.DebtPeak, _scale.Grow(recorder.Snapshots.Max(snapshot => snapshot.Debt)));
        AddEndurance();
        foreach ((string resource, double share) in _diagnosis.Utilisation)
        {
            Add(Metric.Utilisation[resource], share);
        }
    }

    private void AddEndurance()
    {
        // The device's own counts have a miniature's padding in them, which this share takes out.
        double sent = _last.Sent - _first.Sent;
        double share = sent == 0 ? 0 : (_last.Written - _first.Written) / sent;
        double PerDay(double bytes) => bytes * share / Seconds * SecondsPerDay;

        DeviceSettings device = machine.Spec.Device;
        long capacity = machine.Spec.MemberCapacity;
        double written = PerDay(_last.Stored - _first.Stored);
        double members = device.Array.Count;
        Add(Metric.LifeYears, members * device.Endurance(capacity) / (written * DaysPerYear));
        Add(Metric.YearsLeft, device.Worn > 0 ? Metric.LifeYears.In(_metrics) * (1 - device.Worn) : null);
        if (_last.Programmed - _first.Programmed is { } programmed)
        {
            Add(Metric.TerabytesPerDay, written / 1e12);
            Add(Metric.DriveWritesPerDay, written / (members * capacity));
            Add(Metric.NandLifeYears, members * device.NandEndurance(capacity) / (PerDay(programmed) * DaysPerYear));
        }
    }

    private void AddLatencies(string? kind, ResponseTimes latencies)
    {
        Add(Metric.Throughput, kind, latencies.Completed / Seconds);

        // Under overload the queue grows without end, so latency only says how long the run was.
        if (!latencies.IsEmpty && !_diagnosis.IsOverloaded)
        {
            Add(Metric.LatencyMean, kind, latencies.Mean);
            Add(Metric.LatencyP50, kind, latencies.Percentile(50));
            Add(Metric.LatencyP99, kind, latencies.Percentile(99));
            Add(Metric.LatencyP999, kind, latencies.Percentile(99.9));
            Add(Metric.LatencyMax, kind, latencies.Max);
        }
    }

    private void AddCosts()
    {
        Add(Metric.OperationCount, _scale.Grow(recorder.Completed));
        AddForegroundCosts(kind: null, _foreground);
        Add(Metric.BackgroundComparisonsPerOp, machine.Background.Tally[Counter.Comparisons] / Operations);
        Add(Metric.BackgroundBytesReadPerOp, machine.Background.Tally[Counter.DeviceBytesRead] / Operations);
        Add(Metric.MissSize, _foreground[Counter.BytesMissed] / _foreground[Counter.Misses]);
        Add(Metric.OperationsPerColdTouch, _scale.Grow(Operations) / _total[Counter.ColdTouches]);
        Add(Metric.BloomFalsePositiveRate, _total[Counter.BloomFalsePositives] / _total[Counter.BloomAbsentProbes]);
        Add(Metric.CpuPerOp, _total[Counter.CpuNanoseconds] / 1e9 / Operations);
        Add(Metric.DeviceReadsPerOp, _total[Counter.DeviceReads] / Operations);
        Add(Metric.BytesReadPerOp, _total[Counter.DeviceBytesRead] / Operations);
        Add(Metric.ReadAmp, phase.Tallies.Sum(BytesMissedByReads) / _total[Counter.BytesReturned]);
    }

    // In a kind of operation that also writes, only what its gets and scans missed counts as reading.
    private static double BytesMissedByReads(Tally kind) =>
        kind[Counter.BytesPut] == 0 ? kind[Counter.BytesMissed] : kind[Counter.BytesMissedByQueries];

    private void AddForegroundCosts(string? kind, Tally tally)
    {
        double operations = tally[Counter.Operations];
        Add(Metric.ReadsPerOp, kind, tally[Counter.Misses] / operations);
        Add(Metric.ComparisonsPerOp, kind, tally[Counter.Comparisons] / operations);
        Add(Metric.BloomProbesPerOp, kind, tally[Counter.BloomProbes] / operations);
    }

    private void AddWrites()
    {
        double writeAmp = _total.DataBytesWritten / _total[Counter.BytesPut];
        double walAmp = (_total[Cause.Wal] + _total[Cause.Binlog]) / _total[Counter.BytesPut];
        double? flashAmp = (_last.Programmed - _first.Programmed) / (double)(_last.Stored - _first.Stored);
        Add(Metric.PageWritesPerOp, _total[Counter.PageWrites] / Operations);
        Add(Metric.BytesWrittenPerOp, _total[Counter.DeviceBytesWritten] / Operations);
        Add(Metric.ColdBytesWrittenPerOp, (_last.WrittenCold - _first.WrittenCold) / Operations);
        Add(Metric.WriteAmp, writeAmp);
        Add(Metric.WalAmp, walAmp);
        Add(
            Metric.WriteCycles,
            _total[Counter.BytesPut] > 0 ? _total[Counter.BytesPut] / machine.Store.WriteCycle : null
        );
        Add(Metric.FlashAmp, flashAmp);
        if (machine.ColdDevice is null)
        {
            // Two devices for the data have no one flash amplification to multiply by.
            Add(Metric.TotalWriteAmp, (writeAmp + walAmp) * (Metric.FlashAmp.In(_metrics) ?? 1));
        }

        foreach (Cause cause in Enum.GetValues<Cause>().Where(cause => _total[cause] > 0))
        {
            Add(Metric.WrittenPerOp[Names.Camel(cause.ToString())], _total[cause] / Operations);
        }
    }

    private void AddSpace(IndexShape[] shapes)
    {
        Add(Metric.SpaceAmp, recorder.SpaceAmp);
        Add(Metric.SpaceAmpPeak, recorder.SpaceAmpPeak > 0 ? recorder.SpaceAmpPeak : null);
        Add(Metric.CacheAmp, shapes[0].CacheNeeded / _scale.Grow(machine.Dataset.LiveBytes));
        Add(Metric.DatabaseSize, _scale.Grow(machine.Space.Bytes));
        Add(Metric.DiskSize, _scale.Grow(machine.Files.BytesHeld));
        Add(Metric.DiskSizePeak, _scale.Grow(recorder.PeakDiskSize));
        Add(Metric.ColdDiskSize, machine.Files.Cold is { } cold ? _scale.Grow(cold.BytesHeld) : null);
        Add(Metric.Capacity, machine.Spec.Capacity);
        Add(Metric.Fullness, machine.Files.Fullness);
        Add(Metric.FullnessPeak, recorder.PeakFullness);
        Add(Metric.CacheMemory, _scale.Grow(machine.Memory.Cache));
        foreach (MemoryUse use in Enum.GetValues<MemoryUse>())
        {
            Add(Metric.MemoryByUse[Names.Camel(use.ToString())], _scale.Grow(machine.Memory[use]));
        }

        Add(Metric.OsCacheMemory, machine.OsCache is null ? 0 : _scale.Grow(machine.Memory.OsCache));
        foreach ((string name, double value) in shapes[0].Structure)
        {
            Add(Metric.StructurePrefix + name, value);
        }
    }

    private void AddKinds()
    {
        for (int i = 0; i < phase.Tallies.Length; i++)
        {
            string kind = phase.Workload.Kinds[i];
            if (IsTimed)
            {
                AddLatencies(kind, recorder.Latencies[i]);
            }

            AddForegroundCosts(kind, phase.Tallies[i]);
            Add(Metric.ShareOfOperations[kind], phase.Tallies[i][Counter.Operations] / Operations);
        }
    }

    // A level that first came into use during the phase had cost nothing before it, over the same counts as the others.
    private void AddOwnCosts()
    {
        static string Figure(RunningTotal total) => total.Metric[total.Metric.LastIndexOf('.')..];
        foreach (RunningTotal now in machine.Dataset.Indexes[0].Totals().Concat(phase.Workload.Totals()))
        {
            RunningTotal? before = recorder.TotalsBefore.FirstOrDefault(total => total.Metric == now.Metric);
            RunningTotal? alike = before ?? recorder.TotalsBefore.FirstOrDefault(total => Figure(total) == Figure(now));
            double rise = now.Total - (before?.Total ?? 0);
            double count = now.Count - (alike?.Count ?? 0);
            Add(now.Metric, rise / count);
        }
    }
}
