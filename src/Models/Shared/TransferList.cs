using IndexSim.Core;

namespace IndexSim.Models.Shared;

/// <summary>
/// The first <paramref name="Bytes"/> of a file, to be read or written. They are <paramref name="RawBytes"/>
/// uncompressed.
/// </summary>
internal readonly record struct Transfer(IFile File, long Bytes, long RawBytes, Codec Codec, Cause Cause = default);

/// <summary>All that a job reads, or all that it writes, and how far it has got.</summary>
internal sealed class TransferList
{
    private readonly Queue<(Transfer Whole, long Start)> _transfers = new();

    // How far the first has got since it came to the front.
    private long _progress;

    public long Total { get; private set; }

    public long Done { get; private set; }

    public long NextFileBytes => _transfers.Peek().Whole.Bytes;

    public void Add(Transfer transfer)
    {
        if (transfer.Bytes > 0)
        {
            _transfers.Enqueue((transfer, 0));
            Total += transfer.Bytes;
        }
    }

    public void Clear()
    {
        Total = 0;
        Done = 0;
    }

    /// <summary>The next slice, with its own sizes, and where in its file it starts.</summary>
    public (Transfer Slice, long Offset) Take(long most)
    {
        (Transfer whole, long start) = _transfers.Peek();
        long offset = start + _progress;
        long length = Math.Min(most, whole.Bytes - offset);
        Done += length;
        _progress += length;
        if (offset + length == whole.Bytes)
        {
            _progress = 0;
            _transfers.Dequeue();
        }

        long rawBytes = (long)((double)whole.RawBytes * length / whole.Bytes);
        Transfer slice = whole with { Bytes = length, RawBytes = rawBytes };
        return (slice, offset);
    }

    /// <summary>Leaves the rest of the present file until the others have had a turn.</summary>
    public void Rotate()
    {
        if (_progress > 0)
        {
            (Transfer whole, long start) = _transfers.Dequeue();
            _transfers.Enqueue((whole, start + _progress));
            _progress = 0;
        }
    }
}
