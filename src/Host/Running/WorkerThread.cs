using IndexSim.Core;

namespace IndexSim.Host.Running;

/// <summary>Runs one of a store's background workers, a slice at a time.</summary>
internal sealed class WorkerThread(Machine machine, IWorker worker, Resource pool) : Player(machine)
{
    private Duration _sliceStart;

    public bool IsIdle { get; private set; } = true;

    /// <summary>Lets an idle thread look for work.</summary>
    public void Poll()
    {
        if (IsIdle)
        {
            _sliceStart = Clock.Now;
            Wake();
        }
    }

    protected override bool Refill()
    {
        pool.Busy += Clock.Now - _sliceStart;
        _sliceStart = Clock.Now;
        Machine.Steps.Begin(Machine.Background.Tally, List);
        IsIdle = !worker.Work();
        Machine.Steps.End();
        return !IsIdle;
    }
}
