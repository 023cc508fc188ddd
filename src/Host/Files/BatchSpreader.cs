using IndexSim.Core;

namespace IndexSim.Host.Files;

/// <summary>
/// Mixes a miniature's doublewrite batches with the writes around them. A batch keeps its real size while erase blocks
/// shrink, so it would fill blocks of its own, which die whole and cost GC nothing. In a real block, many batches lie
/// among long-lived pages. So a batch is timed at once, but enters the flash map a little at a time, at the pace that
/// the last one would have needed.
/// </summary>
internal sealed class BatchSpreader(Device device)
{
    private readonly Queue<(long Address, long Length, long Whole)> _waiting = new();
    private long _batchBytes;
    private long _otherBytes;
    private double _pace = 1;
    private double _due;

    public void Hold(long address, long length, long whole)
    {
        if (_otherBytes > 0)
        {
            Release(double.PositiveInfinity);
            _pace = (double)_batchBytes / _otherBytes;
            _batchBytes = 0;
            _otherBytes = 0;
            _due = 0;
        }

        _waiting.Enqueue((address, length, whole));
        _batchBytes += length;
    }

    /// <summary>Other files have stored this many bytes.</summary>
    public void Advance(long bytes)
    {
        _otherBytes += bytes;
        Release(bytes * _pace);
    }

    private void Release(double bytes)
    {
        _due += bytes;
        while (_due > 0 && _waiting.Count > 0)
        {
            (long address, long length, long whole) = _waiting.Dequeue();
            device.StorePart(address, length, whole);
            _due -= length;
        }
    }
}
