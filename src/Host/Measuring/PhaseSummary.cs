using HdrHistogram;
using IndexSim.Core;

namespace IndexSim.Host;

/// <summary>
/// Turns what a recorder saw of the miniature into metrics at full size. docs/metrics.md defines each one.
/// </summary>
internal sealed class PhaseSummary(Machine machine, PhaseState phase, Recorder recorder)
{
    private const double SecondsPerDay = 86_400;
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
        AddIndexCosts();
        return new PhaseResult(
            phase.Spec.Name,
            _diagnosis.IsOverloaded ? Status.Overloaded : Status.Ok,
            [.. phase.Warnings, .. _diagnosis.Warnings()]
        )
        {
            Metrics = _metrics,
            Confidence = Confidence(),
            Bottleneck = IsTimed ? _diagnosis.Bottleneck : null,
            Timeline = Timeline.Of(recorder.Snapshots, _scale, IsTimed, _diagnosis.IsOverloaded),
            Levels = shapes[0].Levels,
        };
    }

    // A ratio with nothing below the line does not apply, and is left out.
    private void Add(string name, double? value)
    {
        if (value is { } number && double.IsFinite(number))
        {
            _metrics[name] = number;
        }
    }

    private Dictionary<string, double> Confidence()
    {
        var wear = new BatchMeans(recorder.Snapshots, s => s.Stored, s => s.Time.Seconds);
        (string Name, double HalfWidth)[] widths =
        [
            .. _diagnosis.Batches.Select(figure => (figure.Key, figure.Value.HalfWidth)),
            ("latencyP99", new BatchMeans(recorder.Snapshots, s => s.P99).HalfWidth),
            ("lifeYears", _metrics.GetValueOrDefault("lifeYears") * wear.HalfWidth / wear.Mean),
        ];
        return widths
            .Where(width => _metrics.ContainsKey(width.Name) && double.IsFinite(width.HalfWidth))
            .ToDictionary();
    }

    private void AddTimes()
    {
        LongHistogram all = Recorder.NewHistogram();
        Array.ForEach(recorder.Latencies, all.Add);
        AddLatencies("", all, recorder.LatencySums.Sum());
        if (_metrics.TryGetValue("latencyMean", out double latency))
        {
            // By Little's law.
            Add("inFlight", latency * recorder.Completed / Seconds);
            double[] tails = [.. recorder.Snapshots.Skip(1).Select(slice => slice.P99).Order()];
            Add("latencyP99Swing", tails[^1] / tails[tails.Length / 2]);
        }

        Add("elapsed", _scale.Grow(Seconds));
        Add("stallShare", _diagnosis.StallShare);
        Add("debtPeak", _scale.Grow(recorder.Snapshots.Max(snapshot => snapshot.Debt)));
        AddEndurance();
        foreach ((string resource, double share) in _diagnosis.Utilisation)
        {
            Add($"utilisation.{resource}", share);
        }
    }

    private void AddEndurance()
    {
        // The tally is used in place of the device's own count, which has a miniature's padding in it.
        double sent = _last.Sent - _first.Sent;
        double share =
            sent == 0 ? 0 : (_total[Counter.DeviceBytesWritten] - (_last.SentToLog - _first.SentToLog)) / sent;
        double PerDay(double bytes) => bytes * share / Seconds * SecondsPerDay;

        DeviceSettings device = machine.Spec.Device;
        long capacity = machine.Spec.MemberCapacity;
        double written = PerDay(_last.Stored - _first.Stored);
        double members = device.Array.Count;
        Add("lifeYears", members * device.Endurance(capacity) / (written * DaysPerYear));
        if (_last.Programmed - _first.Programmed is { } programmed)
        {
            Add("endurance.terabytesPerDay", written / 1e12);
            Add("endurance.driveWritesPerDay", written / (members * capacity));
            Add(
                "endurance.nandLifeYears",
                members * device.NandEndurance(capacity) / (PerDay(programmed) * DaysPerYear)
            );
        }
    }

    private void AddLatencies(string prefix, LongHistogram latencies, double sum)
    {
        Add(prefix + "throughput", latencies.TotalCount / Seconds);

        // Under overload the queue grows without end, so latency only says how long the run was.
        if (latencies.TotalCount > 0 && !_diagnosis.IsOverloaded)
        {
            Add(prefix + "latencyMean", sum / latencies.TotalCount);
            Add(prefix + "latencyP50", latencies.GetValueAtPercentile(50) / 1e9);
            Add(prefix + "latencyP99", latencies.GetValueAtPercentile(99) / 1e9);
            Add(prefix + "latencyP999", latencies.GetValueAtPercentile(99.9) / 1e9);
            Add(prefix + "latencyMax", latencies.GetMaxValue() / 1e9);
        }
    }

    private void AddCosts()
    {
        Add("operationCount", _scale.Grow(recorder.Completed));
        AddForegroundCosts("", _foreground);
        Add("backgroundComparisonsPerOp", machine.Background.Tally[Counter.Comparisons] / Operations);
        Add("backgroundBytesReadPerOp", machine.Background.Tally[Counter.DeviceBytesRead] / Operations);
        Add("missSize", _foreground[Counter.BytesMissed] / _foreground[Counter.Misses]);
        Add("operationsPerColdTouch", _scale.Grow(Operations) / _total[Counter.ColdTouches]);
        Add("bloomFalsePositiveRate", _total[Counter.BloomFalsePositives] / _total[Counter.BloomAbsentProbes]);
        Add("cpuPerOp", _total[Counter.CpuNanoseconds] / 1e9 / Operations);
        Add("deviceReadsPerOp", _total[Counter.DeviceReads] / Operations);
        Add("bytesReadPerOp", _total[Counter.DeviceBytesRead] / Operations);
        Add(
            "readAmp",
            phase.Tallies.Sum(kind =>
                kind[kind[Counter.BytesPut] == 0 ? Counter.BytesMissed : Counter.BytesMissedByQueries]
            ) / _total[Counter.BytesReturned]
        );
    }

    private void AddForegroundCosts(string prefix, Tally tally)
    {
        double operations = tally[Counter.Operations];
        Add(prefix + "readsPerOp", tally[Counter.Misses] / operations);
        Add(prefix + "comparisonsPerOp", tally[Counter.Comparisons] / operations);
        Add(prefix + "bloomProbesPerOp", tally[Counter.BloomProbes] / operations);
    }

    private void AddWrites()
    {
        double writeAmp = _total.DataBytesWritten / _total[Counter.BytesPut];
        double walAmp = (_total[Cause.Wal] + _total[Cause.Binlog]) / _total[Counter.BytesPut];
        double? flashAmp = (_last.Programmed - _first.Programmed) / (double)(_last.Stored - _first.Stored);
        Add("pageWritesPerOp", _total[Counter.PageWrites] / Operations);
        Add("bytesWrittenPerOp", _total[Counter.DeviceBytesWritten] / Operations);
        Add("writeAmp", writeAmp);
        Add("walAmp", walAmp);
        Add("writeCycles", _total[Counter.BytesPut] > 0 ? _total[Counter.BytesPut] / machine.Store.WriteCycle : null);
        Add("flashAmp", flashAmp);
        Add("totalWriteAmp", (writeAmp + walAmp) * (_metrics.ContainsKey("flashAmp") ? flashAmp : 1));
        foreach (Cause cause in Enum.GetValues<Cause>().Where(cause => _total[cause] > 0))
        {
            Add($"writtenPerOp.{Names.Camel(cause.ToString())}", _total[cause] / Operations);
        }
    }

    private void AddSpace(IndexShape[] shapes)
    {
        Add("spaceAmp", recorder.SpaceAmp);
        Add("spaceAmpPeak", recorder.SpaceAmpPeak > 0 ? recorder.SpaceAmpPeak : null);
        Add("cacheAmp", shapes[0].CacheNeeded / _scale.Grow(machine.Dataset.LiveBytes));
        Add("databaseSize", _scale.Grow(machine.Space.Bytes));
        Add("diskSize", _scale.Grow(machine.Files.BytesHeld));
        Add("diskSizePeak", _scale.Grow(recorder.PeakDiskSize));
        Add("capacity", machine.Spec.Capacity);
        Add("fullness", machine.Files.Fullness);
        Add("fullnessPeak", recorder.PeakFullness);
        Add("memory.cache", _scale.Grow(machine.Memory.Cache));
        foreach (MemoryUse use in Enum.GetValues<MemoryUse>())
        {
            Add($"memory.{Names.Camel(use.ToString())}", _scale.Grow(machine.Memory[use]));
        }

        Add("memory.osCache", machine.OsCache is null ? 0 : _scale.Grow(machine.Memory.OsCache));
        foreach ((string name, double value) in shapes[0].Structure)
        {
            Add($"structure.{name}", value);
        }
    }

    private void AddKinds()
    {
        for (int kind = 0; kind < phase.Tallies.Length; kind++)
        {
            string prefix = $"operations.{phase.Workload.Kinds[kind]}.";
            if (IsTimed)
            {
                AddLatencies(prefix, recorder.Latencies[kind], recorder.LatencySums[kind]);
            }

            AddForegroundCosts(prefix, phase.Tallies[kind]);
            Add(prefix + "share", phase.Tallies[kind][Counter.Operations] / Operations);
        }
    }

    // A level that first came into use during the phase had cost nothing before it, over the same counts as the others.
    private void AddIndexCosts()
    {
        static string Figure(RunningTotal total) => total.Metric[total.Metric.LastIndexOf('.')..];
        foreach (RunningTotal now in machine.Dataset.Indexes[0].Totals())
        {
            RunningTotal? before = recorder.TotalsBefore.FirstOrDefault(total => total.Metric == now.Metric);
            double countBefore = (
                before ?? recorder.TotalsBefore.FirstOrDefault(total => Figure(total) == Figure(now))
            )?.Count
                ?? 0;
            Add(now.Metric, (now.Total - (before?.Total ?? 0)) / (now.Count - countBefore));
        }
    }
}
