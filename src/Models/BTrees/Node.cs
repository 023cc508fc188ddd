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
    public int Level { get; private set; }

    /// <summary>The values' lengths, added up.</summary>
    public int ValueBytes { get; set; }

    /// <summary>The page to the right on the same level.</summary>
    public Node? Next { get; private set; }

    public Node? Previous { get; private set; }

    /// <summary>The key that was inserted last, or -1.</summary>
    public long LastInsert { get; set; }

    public void Reset(int level) => (Level, Count, ValueBytes, Next, Previous, LastInsert) = (level, 0, 0, null, null, -1);

    public void Link(Node? next)
    {
        Next = next;
        next?.Previous = this;
    }

    public int ChildAt(int place) => (int)Entries[place].Tag;

    public static Entry Pointing(Node child) => new(0, (uint)child.Page, EntryKind.Reference);
}
