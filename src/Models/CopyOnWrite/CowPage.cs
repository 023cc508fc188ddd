using IndexSim.Models.Shared;
using IndexSim.Models.Shared.Checkpointing;

namespace IndexSim.Models.CopyOnWrite;

/// <summary>
/// A page of a copy-on-write tree. It has no link to a neighbour, since moving one page would then move them all. In an
/// inner page each tag is a child's number, and each key the lowest that the child may hold, but for the first, which
/// is 0.
/// </summary>
internal sealed class CowPage : TreePage
{
    public CowPage(int number, long cacheId, int capacity)
        : base(capacity)
    {
        Number = number;
        CacheId = cacheId;
        DirtyLink = new(this);
    }

    public int Number { get; }

    public long CacheId { get; }

    public LinkedListNode<CowPage> DirtyLink { get; }

    public CowPage? Parent { get; set; }

    /// <summary>Bytes for each entry, apart from its value.</summary>
    public double EntryBytes { get; set; }

    /// <summary>Where the page was last written.</summary>
    public FileBlock Block { get; set; }

    public int Frame { get; set; }

    /// <summary>What the cache is charged for the page.</summary>
    public int Charge { get; set; }

    /// <summary>Memory in values that wait beside the page until it is written.</summary>
    public int UpdateBytes { get; set; }

    public bool IsDirty => DirtyLink.List is not null;

    public double Bytes => ValueBytes + (Count * EntryBytes);
}
