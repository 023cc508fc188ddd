namespace IndexSim.Host.Running;

internal interface IRunner
{
    /// <summary>Returns once this many more operations have completed.</summary>
    void Run(PhaseState phase, long operations);
}

/// <summary>Count mode: one client, no clock, and jobs finish before the next operation.</summary>
internal sealed class CountRunner(Machine machine) : IRunner
{
    public void Run(PhaseState phase, long operations)
    {
        for (long i = 0; i < operations; i++)
        {
            machine.Apply(phase, phase.Workload.Choose(), client: 0, list: null);
            machine.FinishJobs();
            phase.Recorder?.Complete();
        }
    }
}
