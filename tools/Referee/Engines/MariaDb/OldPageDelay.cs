using System.Diagnostics;

namespace IndexSim.Referee.Engines.MariaDb;

/// <summary>
/// Makes innodb_old_blocks_time repeatable. The server measures it by the wall clock, and count mode as a number of
/// operations. So the server's delay is kept at the time that so many of the latest operations took.
/// </summary>
internal sealed class OldPageDelay(MariaDbSession session, long operations)
{
    private const int SettingsPerDelay = 100;

    private readonly long _interval = Math.Max(1, operations / SettingsPerDelay);
    private readonly Queue<long> _timestamps = new([Stopwatch.GetTimestamp()]);
    private long _done;
    private long? _dueBefore;

    public void EndOperation()
    {
        if (++_done % _interval != 0)
        {
            return;
        }

        _timestamps.Enqueue(Stopwatch.GetTimestamp());
        if (_done >= operations)
        {
            _dueBefore = _timestamps.Dequeue();
            Hold();
        }
    }

    /// <summary>Lengthens the delay by the time that has passed, so that no more pages become due.</summary>
    public void Hold()
    {
        if (_dueBefore is { } timestamp)
        {
            // Two ticks of the server's clock outlast one statement.
            double milliseconds = Math.Max(2, Stopwatch.GetElapsedTime(timestamp).TotalMilliseconds);
            session.Execute($"SET GLOBAL innodb_old_blocks_time = {(long)milliseconds}");
        }
    }
}
