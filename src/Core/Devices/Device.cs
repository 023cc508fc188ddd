namespace IndexSim.Core;

public enum IoKind : byte
{
    Read,
    Write,

    /// <summary>Makes earlier writes durable.</summary>
    Flush,
}

/// <summary>One timed request. The address is the miniature's; the length is real.</summary>
/// <param name="Kind">The direction.</param>
/// <param name="Address">The first byte.</param>
/// <param name="Length">The number of bytes.</param>
/// <param name="Waiter">Who is woken when it completes.</param>
/// <param name="Continues">Whether it follows on from the waiter's last request, whatever the addresses say.</param>
public readonly record struct IoRequest(IoKind Kind, long Address, int Length, Actor Waiter, bool Continues = false);

/// <summary>
/// A block device in two halves. <see cref="Store"/> and <see cref="Trim"/> change where data lies and take no time, so
/// they also run in count mode. <see cref="Submit"/> takes time and changes no data.
/// </summary>
public abstract class Device(long capacity)
{
    /// <summary>The miniature's capacity in bytes.</summary>
    public long Capacity => capacity;

    public long BytesStored { get; private set; }

    /// <summary>Bytes stored, with an array's mirrors and parity.</summary>
    public virtual long BytesOnMembers => BytesStored;

    /// <summary>Bytes written to flash, garbage collection included; null if the device has no flash.</summary>
    public virtual long? BytesProgrammed => null;

    /// <summary>
    /// How many bytes must be written before the device behaves as it will from then on, at its present fullness.
    /// </summary>
    public virtual long BytesToAge => 0;

    /// <summary>The erased space that is left before garbage collection has to start; 0 if not known.</summary>
    public virtual long BytesBeforeGc => 0;

    /// <summary>Whether storing two adjacent ranges of pages at once is the same as storing each in turn.</summary>
    public virtual bool JoinsStores => false;

    /// <summary>Those that share a name are reported as one.</summary>
    public abstract IReadOnlyList<Resource> Resources { get; }

    public virtual void Store(long address, long length) => BytesStored += length;

    /// <summary>
    /// Stores a part of a sequential write of <paramref name="whole"/> bytes. An array's parity depends on how long
    /// that is.
    /// </summary>
    public virtual void StorePart(long address, long length, long whole) => Store(address, length);

    public virtual void Trim(long address, long length) { }

    /// <summary>Timed requests are about to begin. Whatever work the untimed writes left over is forgiven.</summary>
    public virtual void StartClock() { }

    public abstract void Submit(in IoRequest request);
}
