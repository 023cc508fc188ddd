using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics.X86;

namespace IndexSim.Core;

/// <summary>
/// Asks the processor to start loading memory that will soon be needed. A large miniature mostly waits for memory, and
/// loads that are started together take little longer than one.
/// </summary>
/// <remarks>
/// A prefetch reads nothing and cannot fault, so a place that is out of range or an object that has moved only wastes
/// it. That is why this one type may use addresses. On processors other than x86 it does nothing.
/// </remarks>
public static class Prefetch
{
    private const int CacheLine = 64;

    // An array's items follow its type and its length.
    private const int ArrayHeader = 16;

    /// <summary>An item of an array, and the array's length, against which a read of the item is checked.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Item<T>(T[]? array, long place)
    {
        nint start = AddressOf(array);
        Line(start);
        Line(start + ArrayHeader + (nint)(place * Unsafe.SizeOf<T>()));
    }

    /// <summary>The same for the items from one place to another.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Items<T>(T[] array, int first, int last)
    {
        nint start = AddressOf(array);
        Line(start);
        Lines(start + ArrayHeader + ((nint)first * Unsafe.SizeOf<T>()), (last - first) * Unsafe.SizeOf<T>());
    }

    /// <summary>So many bytes from an object's start. What was allocated next usually follows it.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Start(object? target, int bytes) => Lines(AddressOf(target), bytes);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void Lines(nint start, int bytes)
    {
        for (int offset = 0; offset < bytes + CacheLine; offset += CacheLine)
        {
            Line(start + offset);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static nint AddressOf(object? target) => Unsafe.As<object?, nint>(ref target);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static unsafe void Line(nint address)
    {
        if (Sse.IsSupported)
        {
            Sse.Prefetch0((void*)address);
        }
    }
}
