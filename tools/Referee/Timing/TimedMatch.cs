using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Referee.Engines;
using IndexSim.Referee.Playing;

namespace IndexSim.Referee.Timing;

/// <summary>
/// Plays one case on a real engine by the wall clock, with its clients side by side and its files on an emulated
/// device. An early phase of a stated count only prepares the database, so it is played without that device's delays.
/// </summary>
internal sealed class TimedMatch
{
    private readonly CaseSpec _spec;
    private readonly RealEngine _engine;
    private readonly SlowDevice _device;
    private readonly CancellationToken _cancellation;
    private readonly Steps _steps = new(CpuCosts.Free, Scale.Full);
    private readonly IDataset _dataset;

    public TimedMatch(CaseSpec spec, RealEngine engine, SlowDevice device, CancellationToken cancellation)
    {
        _spec = spec;
        _engine = engine;
        _device = device;
        _cancellation = cancellation;
        var context = new DatasetContext(spec.Data, Scale.Full, spec.Seed, engine, _steps);
        _dataset = spec.Phases[0].Workload.OpenDataset(context);
    }

    /// <inheritdoc cref="RealCase.CaptureFolder"/>
    public string? CaptureFolder { get; init; }

    public IReadOnlyList<PhaseResult> Play()
    {
        _engine.Load(_dataset, _spec.Data.CompactAfterLoad, _cancellation);
        return [.. _spec.Phases.Select(Play)];
    }

    private PhaseResult Play(PhaseSpec phase, int number)
    {
        long operations = (long)phase.ExpectedOperations(_spec.Data);
        IWorkload workload = phase.Workload.Start(_dataset, PhaseSpec.WorkloadStream(_spec.Seed, number), operations);
        if (phase.Duration is null && number < _spec.Phases.Count - 1)
        {
            Prepare(workload, operations + phase.Warmup!.Value);
            return new PhaseResult(phase.Name, Status.Ok, ["This phase prepared the database, and was not timed."]);
        }

        int clients = phase.Workload.Clients + workload.DedicatedClients;
        _engine.Connect(clients);
        _device.Switch(isOn: true);
        var arrivals = new RandomStream(_spec.Seed, $"arrivals {number}");
        Threads(phase, workload, arrivals).Run(clients, phase.Warmup!.Value, length: null);

        var measurement = new TimedMeasurement(_engine, _device);
        ClientThreads measured = Threads(phase, workload, arrivals);
        bool isCaptured = CaptureFolder is not null && number == _spec.Phases.Count - 1;
        using Capture? capture = isCaptured ? new Capture(_engine, CaptureFolder!, phase.Duration!.Value) : null;
        measured.Run(clients, operations, phase.Duration);
        capture?.Finish();
        return measurement.Result(phase.Name, workload.Kinds, measured);
    }

    private void Prepare(IWorkload workload, long operations)
    {
        _device.Switch(isOn: false);
        _engine.Connect(clients: 1);
        RealClient client = _engine.Serve(0);
        var unmeasured = new Tally();
        for (long i = 0; i < operations; i++)
        {
            _cancellation.ThrowIfCancellationRequested();
            _steps.Begin(unmeasured, null);
            workload.Apply(workload.Choose(), client: 0);
            _engine.EndOperation();
            client.Play();
            _engine.Settle();
        }
    }

    private ClientThreads Threads(PhaseSpec phase, IWorkload workload, RandomStream arrivals) =>
        new(_engine, _steps, workload, _cancellation)
        {
            NextInterval = phase.Workload.Rate is { } rate
                ? () => Duration.FromSeconds(arrivals.NextExponential(1 / rate))
                : null,
        };
}
