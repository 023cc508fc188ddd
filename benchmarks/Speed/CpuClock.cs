using Perfolizer.Horology;

namespace IndexSim.Speed;

/// <summary>
/// The CPU time of all the process's threads. It counts RocksDB's compactions, and leaves out waits for a core or a
/// disk.
/// </summary>
internal sealed class CpuClock : IClock
{
    public string Title => "CPU";

    public bool IsAvailable => true;

    public Frequency Frequency => new(TimeSpan.TicksPerSecond);

    public long GetTimestamp() => Environment.CpuUsage.TotalTime.Ticks;

    public override string ToString() => Title;
}
