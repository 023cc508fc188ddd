using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>An immutable file of sorted entries in blocks, with a block index and perhaps a filter. The objects are reused.</summary>
internal sealed class SortedFile(int capacity, IFile file) : SortedKeys(capacity)
{
    private Block[] _blocks = [];
    private int _blockCount;

    public IFile File => file;

    /// <summary>Unique to each use of the object, and the first of its blocks' ids in the cache.</summary>
    public long Id { get; private set; }

    public KeyRange Range { get; private set; }

    public FileSizes Sizes { get; private set; }

    public long Bytes { get; private set; }

    /// <summary>Whether a compaction has reserved it.</summary>
    public bool IsBusy { get; set; }

    /// <summary>Changes whenever the file's place in a picking queue does, which makes its older places stale.</summary>
    public int Stamp { get; set; }

    public void Seal(long id, FileSizes sizes)
    {
        (Id, Sizes, Bytes, IsBusy, _blockCount) = (id, sizes, sizes.Total, false, 0);
        Range = new KeyRange(Keys[0], Last);
    }

    /// <summary>The number of the block that holds an entry.</summary>
    public int BlockOf(int place, FileFormat format)
    {
        // Most files are compacted away without being read, so blocks are only laid out when one is.
        if (_blockCount == 0)
        {
            _blockCount = format.LayOut(this, ref _blocks);
        }

        int block = (int)((long)place * _blockCount / Count);
        while (_blocks[block].End <= place)
        {
            block++;
        }

        while (block > 0 && _blocks[block - 1].End > place)
        {
            block--;
        }

        return block;
    }

    public ref Block BlockAt(int number) => ref _blocks[number];
}

/// <summary>The parts of a file, in bytes.</summary>
internal readonly record struct FileSizes(long Data, long Index, long Filter)
{
    public long Total => Data + Index + Filter;
}

/// <summary>A data block: the entry after its last, where it lies, and its frame in the cache.</summary>
internal struct Block
{
    public long Offset;
    public int Length;
    public int End;
    public int Frame;
}
