using System.Numerics;
using IndexSim.Core;

namespace IndexSim.Host.Files;

/// <summary>
/// Gives files extents of one device, and trims them when they are freed. Its own metadata is left out.
/// </summary>
internal sealed class FileSystem(Device device, Steps steps, Scale scale, PageCache? osCache, string noun = "device")
    : IFileSystem
{
    // Small enough that the tails of files waste little. A request is timed as one piece wherever its extents lie.
    private const int RealExtent = 16 * Size.KiB;

    // These are reused before untouched ones, so data stays at the start of the device.
    private readonly FreeExtents _freed = new();
    private int _touched;
    private long _otherBytes;
    private BatchSpreader? _spreader;

    public Device Device => device;

    /// <summary>Where logs go, if they have a device of their own.</summary>
    public FileSystem? Log { get; init; }

    /// <summary>Where cold files go, if they have a device of their own.</summary>
    public FileSystem? Cold { get; init; }

    public bool IsRotational { get; init; }

    public bool HasColdDevice => Cold is not null;

    public Steps Steps => steps;

    public Scale Scale => scale;

    /// <summary>A power of two.</summary>
    public int ExtentSize { get; } = 1 << BitOperations.Log2((ulong)scale.ShrinkToPages(RealExtent));

    /// <summary>
    /// Bytes written to round the ends of streamed files, and writes to the operating system's cache, up to a page.
    /// </summary>
    public long Padding { get; set; }

    /// <summary>Bytes written to this device, without the padding that only a miniature's small files need.</summary>
    public double BytesWritten { get; private set; }

    /// <summary>How many times a log on this device has been synced.</summary>
    public long LogSyncs { get; set; }

    /// <summary>Device space held by the store's files, on the log and cold devices too.</summary>
    public long BytesHeld => BytesInUse - _otherBytes + (Log?.BytesHeld ?? 0) + (Cold?.BytesHeld ?? 0);

    /// <summary>The share of the device that is in use, by the store or by other data.</summary>
    public double Fullness => Math.Min(1, (double)BytesInUse / device.Capacity);

    private long BytesInUse => (long)(_touched - _freed.Count) * ExtentSize;

    public IFile Create(FileKind kind = FileKind.Data)
    {
        if (kind == FileKind.Uncached && scale != Scale.Full)
        {
            _spreader ??= new BatchSpreader(device);
        }

        FileSystem? apart = kind switch
        {
            FileKind.Log => Log,
            FileKind.Cold => Cold,
            _ => null,
        };
        PageCache? cache = kind is FileKind.Data or FileKind.Cold ? osCache : null;
        return new ExtentFile(apart ?? this, cache, kind);
    }

    public void CountWrite(double bytes)
    {
        BytesWritten += bytes;
        steps.Count(Counter.DeviceBytesWritten, bytes);
    }

    /// <summary>Whether the parts of a write that lie side by side may be stored as one, to the same effect.</summary>
    public bool JoinsParts => _spreader is null && device.JoinsStores;

    /// <summary>Puts a part of a file's write of <paramref name="whole"/> bytes on the device.</summary>
    public void Store(FileKind kind, long address, long length, long whole)
    {
        if (kind == FileKind.Uncached && _spreader is not null)
        {
            _spreader.Hold(address, length, whole);
            return;
        }

        device.StorePart(address, length, whole);
        _spreader?.Advance(length);
    }

    /// <summary>Fills space with files that never change.</summary>
    public void Occupy(long bytes)
    {
        bytes = Size.RoundUp(bytes, ExtentSize);
        RequireSpace(bytes);
        _otherBytes = bytes;
        _touched = (int)(bytes / ExtentSize);
        device.StorePart(0, bytes, long.MaxValue);
    }

    /// <summary>Adds such files until a share of the device is in use.</summary>
    public void FillTo(double share)
    {
        while (BytesInUse + ExtentSize <= share * device.Capacity)
        {
            long address = (long)Allocate(most: 1).First * ExtentSize;
            device.StorePart(address, ExtentSize, long.MaxValue);
            _otherBytes += ExtentSize;
        }
    }

    public void RequireSpace(long endAddress)
    {
        if (endAddress > device.Capacity)
        {
            throw new CaseStoppedException(
                Status.OutOfSpace,
                $"The {noun}'s {Size.Text(scale.Grow(device.Capacity))} filled up. "
                    + "Raise its capacity, or write less data."
            );
        }
    }

    /// <summary>Takes adjacent extents: at least one, and up to so many.</summary>
    public (int First, int Count) Allocate(int most)
    {
        if (_freed.Count > 0)
        {
            return _freed.Take(most);
        }

        RequireSpace((((long)_touched + most - 1) * ExtentSize) + 1);
        _touched += most;
        return (_touched - most, most);
    }

    /// <summary>Frees adjacent extents, with one trim.</summary>
    public void Free(int first, int count)
    {
        _freed.Add(first, count);
        long address = (long)first * ExtentSize;
        device.Trim(address, Math.Min((long)count * ExtentSize, device.Capacity - address));
    }
}
