using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace IndexSim.Core;

public enum StepKind : byte
{
    /// <summary>Only the step's CPU time.</summary>
    Compute,

    /// <summary>One device request, waited for.</summary>
    Io,

    /// <summary>One device request of a parallel group, waited for at the next <see cref="Join"/>.</summary>
    StartIo,
    Join,

    /// <summary>A slice of a file that a background thread is streaming.</summary>
    StreamIo,

    /// <summary>Waits until a watermark reaches a position.</summary>
    Wait,
    Raise,

    /// <summary>Time in which the thread needs no core. The step's position is its nanoseconds.</summary>
    Pause,

    /// <summary>Keeps the thread from going on before the time that is the step's position.</summary>
    NotBefore,

    /// <summary>
    /// A pass through a <see cref="Time.SerialSection"/>. The step's position and length are the nanoseconds that it
    /// takes there alone, and together with its group.
    /// </summary>
    Serial,

    /// <summary>The same, for a thread that may go to sleep in the section's queue.</summary>
    SerialOrSleep,
}

/// <summary>Some CPU time, and then one thing that takes time or lets others go on.</summary>
/// <param name="Kind">What follows the CPU time.</param>
/// <param name="Cpu">CPU time spent first.</param>
/// <param name="Io">The direction of a device request.</param>
/// <param name="Position">A device address, or a watermark's position.</param>
/// <param name="Length">The bytes in a device request.</param>
/// <param name="Target">The <see cref="Device"/> or the <see cref="Watermark"/>.</param>
[method: MethodImpl(MethodImplOptions.AggressiveInlining)]
public readonly record struct Step(StepKind Kind, Duration Cpu, IoKind Io, long Position, int Length, object? Target)
{
    /// <summary>For a slice of a stream, the pages in one of the stream's real requests.</summary>
    public ushort RequestPages { get; init; }

    /// <summary>How many of those requests come one straight after another, each for a different file.</summary>
    public byte RequestsTogether { get; init; }
}

/// <summary>The steps that one client or thread has yet to play out.</summary>
public sealed class StepList(Clock clock)
{
    public List<Step> Items { get; } = [];

    /// <summary>Rises as the owner passes the marks among its steps.</summary>
    internal Watermark Progress { get; } = new(clock);

    internal long Marks { get; set; }

    /// <summary>Adds a step for the caller to fill in. Copying one in takes several times as long.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal ref Step Append()
    {
        int count = Items.Count;
        CollectionsMarshal.SetCount(Items, count + 1);
        return ref CollectionsMarshal.AsSpan(Items)[count];
    }
}
