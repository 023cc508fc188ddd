using System.Numerics;
using IndexSim.Core;

namespace IndexSim.Host;

/// <summary>A file as a list of extents, read and written directly or through the operating system's cache.</summary>
internal sealed class ExtentFile(FileSystem files, PageCache? osCache, FileKind kind) : IFile
{
    // Direct IO is aligned to sectors.
    private const int Sector = 512;

    private readonly Steps _steps = files.Steps;
    private readonly Device _device = files.Device;
    private readonly int _extentBits = BitOperations.Log2((uint)files.ExtentSize);
    private CachedPages? _cached;
    private int[] _extents = [];
    private int _extentCount;
    private long _length;

    // How many extents lie side by side from the first. Their addresses need no look-up, which in a large file misses
    // the processor's cache.
    private int _adjacent;

    private CachedPages? Cached => osCache is null ? null : _cached ??= new CachedPages(osCache, WriteToDevice);

    public void Extend(long length)
    {
        if (length <= _length)
        {
            return;
        }

        while ((long)_extentCount << _extentBits < length)
        {
            Arrays.Reserve(ref _extents, _extentCount + 1);
            int extent = _extents[_extentCount] = files.Allocate();
            _adjacent += _adjacent == _extentCount && extent == _extents[0] + _adjacent ? 1 : 0;
            _extentCount++;
        }

        // The device may end part of the way through its last extent.
        files.RequireSpace(Address(length - 1) + 1);
        _length = length;
    }

    public void Read(long offset, int length) => Read(offset, length, streamed: false);

    public void ReadStream(long offset, int length) => Read(offset, length, streamed: true);

    public void ReadShrunken(long offset, int length)
    {
        int real = (int)Math.Min(files.Scale.Grow(length), Size.GiB);
        long pages = Size.RoundUp(offset + length, Size.Page) - (offset / Size.Page * Size.Page);
        Call(real, streamed: false);
        ReadDevice(
            offset,
            Cached is null ? real : (int)((long)real * Cached.Fill(offset, length) / pages),
            streamed: false
        );
    }

    public void Write(long offset, int length, Cause? cause)
    {
        Call(length, streamed: false, cause);
        if (Cached is { } cached)
        {
            Extend(offset + length);
            files.Padding += cached.Write(offset, length);
        }
        else
        {
            WriteToDevice(offset, length);
        }
    }

    public void WriteStream(long offset, int length, Cause? cause)
    {
        int padded = (int)Size.RoundUp(length, Size.Page);
        Call(length, streamed: true, cause);
        files.Padding += padded - length;

        // The real file is larger by the scale, and its last page is not.
        _steps.Count(Counter.DeviceBytesWritten, length + ((double)(padded - length) / files.Scale.Factor));
        Cached?.WriteThrough(offset, padded);
        Store(offset, padded, streamed: true);
    }

    public void Sync()
    {
        Call(0, streamed: false);
        if (_cached?.DirtyPages > 0)
        {
            _steps.BeginGroup();
            while (_cached.DirtyPages > 0)
            {
                _cached.WriteNext();
            }

            _steps.EndGroup();
        }

        _steps.Io(_device, IoKind.Flush, 0, 0);
    }

    public void Truncate()
    {
        for (int first = 0, end; first < _extentCount; first = end)
        {
            end = first + 1;
            while (end < _extentCount && _extents[end] == _extents[end - 1] + 1)
            {
                end++;
            }

            files.Free(_extents[first], end - first);
        }

        _cached?.Drop(_length);
        _extentCount = 0;
        _adjacent = 0;
        _length = 0;
    }

    private long Address(long offset)
    {
        int place = (int)(offset >> _extentBits);
        long extent = place < _adjacent ? _extents[0] + place : _extents[place];
        return (extent << _extentBits) + (offset & ((1 << _extentBits) - 1));
    }

    // A stream's slice is charged as its share of a whole request.
    private double Requests(int length, bool streamed) =>
        !streamed ? 1
        : files.Scale == Scale.Full ? Size.Units(length, Size.StreamRequest)
        : (double)length / Size.StreamRequest;

    private void Call(int length, bool streamed, Cause? cause = null)
    {
        _steps.Compute(
            (Requests(length, streamed) * _steps.Cpu.IoCall.Nanoseconds)
                + (length * (_steps.Cpu.IoKibibyte.Nanoseconds / 1024.0))
        );
        if (cause is { } counted)
        {
            _steps.Tally[counted] += length;
        }
    }

    private void Read(long offset, int length, bool streamed)
    {
        Call(length, streamed);
        Extend(offset + length);
        long first = offset / Sector * Sector;
        ReadDevice(
            first,
            Cached?.Fill(offset, length) ?? (int)(streamed ? length : Size.RoundUp(offset + length, Sector) - first),
            streamed
        );
    }

    private void ReadDevice(long first, int missing, bool streamed)
    {
        if (missing > 0)
        {
            _steps.Count(Counter.DeviceReads, Requests(missing, streamed));
            _steps.Count(Counter.DeviceBytesRead, missing);
            if (_steps.IsTimed)
            {
                _steps.Io(_device, IoKind.Read, Address(first), missing, streamed);
            }
        }
    }

    private void WriteToDevice(long offset, int length)
    {
        _steps.Count(Counter.DeviceBytesWritten, length);
        Store(offset, length, streamed: false);
    }

    private void Store(long offset, int length, bool streamed)
    {
        long end = offset + length;
        Extend(end);
        for (long from = offset; from < end; )
        {
            long to = Math.Min(end, ((from >> _extentBits) + 1) << _extentBits);
            files.Store(kind, Address(from), to - from, streamed ? long.MaxValue : length);
            from = to;
        }

        _steps.Io(_device, IoKind.Write, Address(offset), length, streamed);
    }
}
