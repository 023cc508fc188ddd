using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>
/// One scan's read-ahead in one file. As in RocksDB, it starts after two reads, at 8 KiB, and doubles.
/// </summary>
internal struct FileReadAhead
{
    private int _reads;
    private int _size;
    private long _end;

    /// <summary>
    /// The state at the start of the next file, if that is taken to follow on from one of this length.
    /// </summary>
    public readonly FileReadAhead Past(long fileLength) => this with { _end = _end - fileLength };

    public int BytesToRead(long offset, int length, long fileLength, int most)
    {
        if (offset + length <= _end)
        {
            return 0;
        }

        _size = ++_reads <= 2 ? 0 : Math.Min(Math.Max(2 * _size, 8 * Size.KiB), most);
        _end = Math.Max(offset + length, Math.Min(offset + length + _size, fileLength));
        return (int)(_end - offset);
    }
}
