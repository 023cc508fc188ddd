using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Host.Measuring;
using IndexSim.Host.Running;
using IndexSim.Host.Warming;
using IndexSim.Studies;

namespace IndexSim.Speed;

/// <summary>A scenario's one case, loaded and warmed up, so that only its measured part is left to run.</summary>
internal sealed class SteadyCase
{
    private readonly PhaseState _phase;
    private readonly IRunner _runner;

    public SteadyCase(string scenario)
    {
        CaseSpec spec = Study.Parse(scenario).Cases.Single().Spec;
        var machine = new Machine(spec, CancellationToken.None);
        machine.Load();
        Dataset = machine.Dataset;
        TimedRunner? timed = spec.Mode == RunMode.Timed ? new TimedRunner(machine) : null;
        _runner = timed ?? (IRunner)new CountRunner(machine);
        _phase = new PhaseState(machine, spec.Phases[0], 0);
        new WarmUp(machine, timed).Run(_phase);
        _phase.Recorder = new Recorder(machine, _phase, timed);
    }

    public IDataset Dataset { get; }

    public void Run(long operations) => _runner.Run(_phase, operations);
}
