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
    private double _alone;
    private double _together;

    /// <summary>The next commit spends this much more of its CPU time there, and nobody else can meanwhile.</summary>
    public void AddAlone(double nanoseconds) => _alone += nanoseconds;

    /// <summary>The same, for work that the commits of one group do side by side.</summary>
    public void AddTogether(double nanoseconds) => _together += nanoseconds;

    public void Pass()
    {
        // A group's leader makes one call to the log for all of it.
        bool isGroup = _alone + _together > 0;
        _together += isGroup && isLogged ? context.Steps.Cpu.IoCall.Nanoseconds : 0;
        context.Steps.Pass(_section, _eachCommit + _alone, _together);
        _alone = 0;
        _together = 0;
    }
}
