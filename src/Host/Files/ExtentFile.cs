using System.Numerics;
using IndexSim.Core;
using IndexSim.Core.Units;

namespace IndexSim.Host.Files;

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

    // It is null if the file bypasses the cache, and is otherwise made on first use.
    private CachedPages? Cached
    {
        get
        {
            if (_cached is null && osCache is not null)
            {
                _cached = new CachedPages(osCache, WriteToDevice);
            }

            return _cached;
        }
    }

    public void Extend(long length)
    {
        if (length <= _length)
        {
            return;
        }

        int needed = (int)((length - 1) >> _extentBits) + 1;
        while (_extentCount < needed)
        {
            AddExtents(most: needed - _extentCount);
        }

        // The device may end part of the way through its last extent.
        files.RequireSpace(Address(length - 1) + 1);
        _length = length;
    }

    public void Read(long offset, int length) => Read(offset, length, streamed: false);

    public void ReadStream(long offset, int length) => Read(offset, length, streamed: true);

    public void ReadShrunken(long offset, int length)
    {
        int realBytes = AtFullSize(length);
        ChargeCall(realBytes, streamed: false);
        int missing = realBytes;
        if (Cached is { } cached)
        {
            // The real read misses the same share of its bytes as the miniature's pages do.
            long pageBytes = Size.RoundUp(offset + length, Size.Page) - (offset / Size.Page * Size.Page);
            missing = (int)((long)realBytes * cached.Fill(offset, length) / pageBytes);
        }

        ReadDevice(offset, missing, streamed: false);
    }

    public void ReadMetadata(long offset, ScaledBytes length)
    {
        int bytes = (int)length.Whole;
        if (files.Scale == Scale.Full || Cached is not { } cached)
        {
            ReadShrunken(offset, bytes);
            return;
        }

        ChargeCall(AtFullSize(bytes), streamed: false);
        ReadDevice(offset, cached.UseMetadata(offset, bytes) ? 0 : AtFullSize(bytes), streamed: false);
    }

    public void Write(long offset, int length, Cause? cause)
    {
        ChargeCall(length, streamed: false, cause);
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
        ChargeCall(length, streamed: true, cause);
        files.Padding += padded - length;

        // The real file is larger by the scale, and its last page is not.
        files.CountWrite(length + ((double)(padded - length) / files.Scale.Factor));
        Cached?.WriteThrough(offset, padded);
        Store(offset, padded, streamed: true);
    }

    public void AccessOnce(IoKind request)
    {
        bool isServedFromMemory = request == IoKind.Read && osCache is not null;
        if (_steps.IsTimed && _length > 0 && !isServedFromMemory)
        {
            _steps.ShareOfPage(_device, request, Address(0));
        }
    }

    public void Sync()
    {
        ChargeCall(0, streamed: false);
        files.LogSyncs += kind == FileKind.Log ? 1 : 0;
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
        int first = 0;
        while (first < _extentCount)
        {
            int end = EndOfStretch(first, _extentCount);
            files.Free(_extents[first], end - first);
            first = end;
        }

        _cached?.Drop(_length);
        _extentCount = 0;
        _adjacent = 0;
        _length = 0;
    }

    public void Expect(long offset) => Prefetch.Item(_extents, offset >> _extentBits);

    private int AtFullSize(int length) => (int)Math.Min(files.Scale.Grow(length), Size.GiB);

    private void AddExtents(int most)
    {
        (int first, int count) = files.Allocate(most);
        Arrays.Reserve(ref _extents, _extentCount + count);
        Span<int> added = _extents.AsSpan(_extentCount, count);
        for (int i = 0; i < added.Length; i++)
        {
            added[i] = first + i;
        }

        if (_adjacent == _extentCount && first == _extents[0] + _adjacent)
        {
            _adjacent += count;
        }

        _extentCount += count;
    }

    // The place after the last of the extents that lie side by side from this one, up to a limit.
    private int EndOfStretch(int first, int limit)
    {
        ReadOnlySpan<int> extents = _extents.AsSpan(0, limit);
        int end = Math.Max(first + 1, Math.Min(_adjacent, limit));
        while (end < extents.Length && extents[end] == extents[end - 1] + 1)
        {
            end++;
        }

        return end;
    }

    private long Address(long offset)
    {
        int place = (int)(offset >> _extentBits);
        long extent = place < _adjacent ? _extents[0] + place : _extents[place];
        long withinExtent = offset & ((1 << _extentBits) - 1);
        return (extent << _extentBits) + withinExtent;
    }

    private double Requests(int length, bool streamed)
    {
        if (!streamed)
        {
            return 1;
        }

        if (files.Scale == Scale.Full)
        {
            return Size.Units(length, _steps.StreamRequest);
        }

        // A miniature's slice is charged as its share of a whole request.
        return (double)length / _steps.StreamRequest;
    }

    private void ChargeCall(int length, bool streamed, Cause? cause = null)
    {
        double callTime = Requests(length, streamed) * _steps.Cpu.IoCall.Nanoseconds;
        double copyTime = length * (_steps.Cpu.IoKibibyte.Nanoseconds / (double)Size.KiB);
        _steps.Compute(callTime + copyTime);
        if (cause is { } counted)
        {
            _steps.Tally[counted] += length;
        }
    }

    private void ChargeDevice(int length, bool streamed) =>
        _steps.Compute(Requests(length, streamed) * _steps.Cpu.DeviceCall.Nanoseconds);

    private void Read(long offset, int length, bool streamed)
    {
        ChargeCall(length, streamed);
        Extend(offset + length);
        long first = offset / Sector * Sector;
        if (Cached is { } cached)
        {
            ReadDevice(first, cached.Fill(offset, length), streamed);
            return;
        }

        int bytes = streamed ? length : (int)(Size.RoundUp(offset + length, Sector) - first);
        ReadDevice(first, bytes, streamed);
    }

    private void ReadDevice(long first, int missing, bool streamed)
    {
        if (missing > 0)
        {
            _steps.Count(Counter.DeviceReads, Requests(missing, streamed));
            _steps.Count(Counter.DeviceBytesRead, missing);
            ChargeDevice(missing, streamed);
            if (_steps.IsTimed)
            {
                _steps.Io(_device, IoKind.Read, Address(first), missing, streamed);
            }
        }
    }

    private void WriteToDevice(long offset, int length)
    {
        files.CountWrite(length);
        Store(offset, length, streamed: false);
    }

    private void Store(long offset, int length, bool streamed)
    {
        long end = offset + length;
        Extend(end);
        long whole = streamed ? long.MaxValue : length;
        int lastExtent = (int)((end - 1) >> _extentBits);
        long from = offset;
        while (from < end)
        {
            int extent = (int)(from >> _extentBits);
            long next = extent < lastExtent && files.JoinsParts ? EndOfStretch(extent, lastExtent + 1) : extent + 1;
            long to = Math.Min(end, next << _extentBits);
            files.Store(kind, Address(from), to - from, whole);
            from = to;
        }

        ChargeDevice(length, streamed);
        _steps.Io(_device, IoKind.Write, Address(offset), length, streamed);
    }
}
