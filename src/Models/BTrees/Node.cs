using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>
/// A page of a B-tree. In an inner page each entry's tag is a child's page number, and each key is the lowest that the child
/// may hold.
/// </summary>
internal sealed class Node(int page, int capacity) : SortedKeys(capacity)
{
    public int Page => page;

    /// <summary>0 for a leaf.</summary>
    public int Level { get; set; }

    /// <summary>The values' lengths, added up.</summary>
    public int ValueBytes { get; set; }

    /// <summary>The page to the right on the same level.</summary>
    public Node? Next { get; set; }

    public int ChildAt(int place) => (int)Entries[place].Tag;

    public static Entry Pointing(Node child) => new(0, (uint)child.Page, EntryKind.Reference);
}
