using System.Diagnostics;
using System.Runtime.InteropServices;
using IndexSim.Core;

namespace IndexSim.Referee.Timing;

/// <summary>The wall clock, and sleeps that are finer than a millisecond.</summary>
internal static partial class Sleep
{
    private const int MonotonicClock = 1;
    private const int AbsoluteTime = 1;
    private const long NanosecondsPerSecond = 1_000_000_000;

    /// <summary>On Linux a stopwatch counts the monotonic clock's nanoseconds.</summary>
    public static Duration Now => new(Stopwatch.GetTimestamp());

    public static void Until(Duration time)
    {
        (long seconds, long nanoseconds) = Math.DivRem(time.Nanoseconds, NanosecondsPerSecond);
        while (Now < time)
        {
            _ = ClockNanosleep(MonotonicClock, AbsoluteTime, [seconds, nanoseconds], 0);
        }
    }

    /// <summary>The median time by which a thread wakes late from a sleep of a millisecond.</summary>
    public static Duration UsualLateness()
    {
        const int Samples = 201;
        var late = new Duration[Samples];
        for (int i = 0; i < Samples; i++)
        {
            Duration end = Now + Duration.FromMilliseconds(1);
            Until(end);
            late[i] = Now - end;
        }

        Array.Sort(late);
        return late[Samples / 2];
    }

    [LibraryImport("libc", EntryPoint = "clock_nanosleep")]
    private static partial int ClockNanosleep(int clock, int flags, ReadOnlySpan<long> time, nint remaining);
}
