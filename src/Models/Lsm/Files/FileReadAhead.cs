using IndexSim.Core;

namespace IndexSim.Models.Lsm.Files;

/// <summary>
/// One scan's read-ahead in one file. As in RocksDB, it starts after two reads, at 8 KiB, and doubles.
/// </summary>
internal struct FileReadAhead
{
    // RocksDB's num_file_reads_for_auto_readahead.
    private const int ReadsBeforeStart = 2;

    // Its initial_auto_readahead_size.
    private const int FirstSize = 8 * Size.KiB;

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

        _reads++;
        if (_reads > ReadsBeforeStart)
        {
            int doubled = Math.Max(2 * _size, FirstSize);
            _size = Math.Min(doubled, most);
        }

        long blockEnd = offset + length;
        _end = Math.Max(blockEnd, Math.Min(blockEnd + _size, fileLength));
        return (int)(_end - offset);
    }
}
