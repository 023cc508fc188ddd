using IndexSim.Core;
using IndexSim.Core.Time;

namespace IndexSim.Models.Shared.Locking;

/// <summary>
/// The serial section that every commit passes. In most engines it only reserves a place in the log. An LSM that
/// writes in groups also fills its memtable there.
/// </summary>
internal sealed class LogLock(StoreContext context, LockSettings settings, bool isLogged)
{
    private readonly double _eachCommit = settings.LogLockCpu.Nanoseconds / context.Steps.Cpu.Speed;
    private readonly SerialSection _section = context.Background.AddLock(
        new SerialSection("logLock") { HandOver = settings.HandOverCpu / context.Steps.Cpu.Speed }
    );
    private bool _hasGroups;

    /// <summary>A writer fills a memtable there, side by side with the others of its group or alone.</summary>
    public void Insert(double nanoseconds, bool isAlone)
    {
        _hasGroups = true;
        context.Steps.Pass(_section, alone: isAlone ? nanoseconds : 0, together: isAlone ? 0 : nanoseconds);
    }

    public void Commit()
    {
        // A group's leader makes one call to the log for all of it.
        double call = _hasGroups && isLogged ? context.Steps.Cpu.IoCall.Nanoseconds : 0;
        context.Steps.Pass(_section, alone: _eachCommit, together: call, maySleep: true);
    }
}
