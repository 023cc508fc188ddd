using IndexSim.Models.Shared;

namespace IndexSim.Models.Hashing.Gdbm;

/// <summary>A block of slots. Each entry's tag is the number of a record, which lies elsewhere in the file.</summary>
internal sealed class SlotBucket(Extent block, int depth) : SortedKeys(4)
{
    public const long NoKey = -1;

    private int _frame;

    public Extent Block => block;

    /// <summary>How many low bits of the hash its keys share.</summary>
    public int Depth => depth;

    public FreeList Free { get; } = new(FileSpace.ExtentsPerBucket);

    /// <summary>The key of the one record that the cache keeps with the bucket.</summary>
    public long CachedKey { get; set; } = NoKey;

    /// <summary>What the cache knows it by. An address would not do, since a split frees the old block.</summary>
    public required long Id { get; init; }

    public ref int Frame => ref _frame;
}
