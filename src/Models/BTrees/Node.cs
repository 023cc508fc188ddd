using IndexSim.Core;
using IndexSim.Models.Shared;

namespace IndexSim.Models.BTrees;

/// <summary>
/// A page of a B-tree. In an inner page each entry's tag is a child's page number, and each key is the lowest that the
/// child may hold.
/// </summary>
internal sealed class Node(int page, int capacity) : TreePage(capacity)
{
    public const long NoKey = -1;

    // The object, and the arrays after it if they are as short as those of a leaf of large rows.
    private const int HeadBytes = 320;

    public int Page => page;

    /// <summary>The page to the right on the same level.</summary>
    public Node? Next { get; private set; }

    public Node? Previous { get; private set; }

    /// <summary>The key that was inserted last, or <see cref="NoKey"/>.</summary>
    public long LastInsert { get; set; }

    public void Reset(int level)
    {
        Level = level;
        Count = 0;
        ValueBytes = 0;
        Next = null;
        Previous = null;
        LastInsert = NoKey;
    }

    public void Link(Node? next)
    {
        Next = next;
        next?.Previous = this;
    }

    public static void PrefetchHead(Node node) => Prefetch.Start(node, HeadBytes);

    /// <summary>A scan has come to this leaf, so it starts loading the leaf's rows and the head of the next.</summary>
    public void PrefetchScan()
    {
        Prefetch.Items(Keys, 0, Count);
        Prefetch.Items(Entries, 0, Count);
        Prefetch.Start(Next, HeadBytes);
    }

    public int ChildAt(int place) => (int)Entries[place].Tag;

    public static Entry Pointing(Node child) => new(0, (uint)child.Page, EntryKind.Reference);
}
