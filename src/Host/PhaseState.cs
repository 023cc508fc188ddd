using IndexSim.Core;
using IndexSim.Host.Measuring;

namespace IndexSim.Host;

/// <summary>A phase in progress: its workload, and what each kind of operation has cost.</summary>
internal sealed class PhaseState
{
    private readonly Machine _machine;
    private readonly RandomStream _random;

    public PhaseState(Machine machine, PhaseSpec spec, int number)
    {
        _machine = machine;
        Spec = spec;
        Profile = spec.Workload.Profile();
        LeastStatements = spec.Workload.LeastStatements;
        Arrivals = machine.Random($"arrivals {number}");
        long expected = machine.Spec.Scale.Shrink((long)spec.ExpectedOperations(machine.Spec.Data));
        _random = PhaseSpec.WorkloadStream(machine.Spec.Seed, number);
        Workload = spec.Workload.Start(machine.Dataset, _random, expected);
        Tallies = [.. Workload.Kinds.Select(_ => new Tally())];
    }

    public PhaseSpec Spec { get; }

    public WorkloadProfile Profile { get; }

    /// <inheritdoc cref="WorkloadSettings.LeastStatements"/>
    public double LeastStatements { get; }

    public RandomStream Arrivals { get; }

    public IWorkload Workload { get; }

    public Tally[] Tallies { get; }

    /// <summary>Null until the warm-up is over.</summary>
    public Recorder? Recorder { get; set; }

    public List<string> Warnings { get; } = [];

    /// <summary>How many rows must be written before the store's background work repeats itself.</summary>
    public long WritesPerCycle =>
        _machine.Store.WriteCycle / (_machine.Spec.Data.KeySize + _machine.Spec.Data.ValueSize);

    public Tally Foreground() => Tally.Sum(Tallies);

    public Tally Total() => Tally.Sum([.. Tallies, _machine.Background.Tally]);

    public void JumpStreamsTo(string place)
    {
        _random.JumpTo(place);
        Arrivals.JumpTo(place);
    }

    public void ClearTallies()
    {
        Array.ForEach(Tallies, tally => tally.Clear());
        _machine.Background.Tally.Clear();
    }
}
