using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Host;
using IndexSim.Referee.Engines;

namespace IndexSim.Referee.Playing;

/// <summary>
/// Plays one case on a real engine as count mode plays it on a model. The workload draws from the same streams, so both
/// see the same keys in the same order.
/// </summary>
internal sealed class Match
{
    // The size is sampled this often in a phase, which is assumed to be enough for its mean.
    private const int SizeSamples = 200;

    private readonly CaseSpec _spec;
    private readonly RealEngine _engine;
    private readonly CancellationToken _cancellation;
    private readonly Steps _steps = new(CpuCosts.Free, Scale.Full);
    private readonly IDataset _dataset;

    public Match(CaseSpec spec, RealEngine engine, CancellationToken cancellation)
    {
        _spec = spec;
        _engine = engine;
        _cancellation = cancellation;
        var context = new DatasetContext(spec.Data, Scale.Full, spec.Seed, engine, _steps);
        _dataset = spec.Phases[0].Workload.OpenDataset(context);
    }

    public IReadOnlyList<PhaseResult> Play()
    {
        _engine.Load(_dataset, _spec.Data.CompactAfterLoad, _cancellation);
        return [.. _spec.Phases.Select(Play)];
    }

    private PhaseResult Play(PhaseSpec phase, int number)
    {
        long operations = (long)phase.ExpectedOperations(_spec.Data);
        IWorkload workload = phase.Workload.Start(_dataset, PhaseSpec.WorkloadStream(_spec.Seed, number), operations);
        var unmeasured = new Tally();
        for (long i = 0; i < phase.Warmup; i++)
        {
            Apply(workload, workload.Choose(), unmeasured);
        }

        Measurement measurement = Measure(workload, operations);
        if (number == _spec.Phases.Count - 1)
        {
            measurement.AddShape(_engine.Describe(), _dataset.LiveBytes);
        }
        else if (_engine.PeekSize() is { } size)
        {
            measurement.Add(Metric.DatabaseSize, size);
        }

        return new PhaseResult(phase.Name, Status.Ok, [$"Measured on {_engine.Version}."])
        {
            Metrics = measurement.Metrics,
        };
    }

    private Measurement Measure(IWorkload workload, long operations)
    {
        var measurement = new Measurement(workload.Kinds);
        long sampleInterval = Math.Max(1, operations / SizeSamples);
        Counters before = _engine.ReadCounters();
        long? reads = _engine.PeekReads();
        for (long i = 1; i <= operations; i++)
        {
            Operation operation = workload.Choose();
            Apply(workload, operation, measurement.Tallies[operation.Kind]);
            long? readsBefore = reads;
            reads = _engine.PeekReads();
            _steps.Count(Counter.Misses, reads - readsBefore ?? double.NaN);
            if (i % sampleInterval == 0 && _engine.PeekSize() is { } size)
            {
                measurement.SampleSize(size, _dataset.LiveBytes);
            }
        }

        measurement.AddCosts(before, _engine.ReadCounters());
        return measurement;
    }

    private void Apply(IWorkload workload, Operation operation, Tally tally)
    {
        _steps.Begin(tally, null);
        _steps.Count(Counter.Operations);
        workload.Apply(operation, client: 0);
        _cancellation.ThrowIfCancellationRequested();
        _engine.EndOperation();
    }
}
