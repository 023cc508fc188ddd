using IndexSim.Core;
using IndexSim.Models.Shared;

namespace IndexSim.Models.IndexLog;

/// <summary>
/// A node of one of a trie's B-trees. An entry that is a reference names a child or, in a leaf, the root of a sub-tree.
/// </summary>
internal sealed class TrieNode(int id) : SortedKeys(2)
{
    public int Id => id;

    /// <summary>0 for a leaf.</summary>
    public int Level { get; set; }

    public bool IsRoot { get; set; }

    public bool IsInSubTree { get; set; }

    /// <summary>Where it lies in the log, or null if it is only in memory.</summary>
    public uint? Address { get; set; }

    /// <summary>Whether it is on the list of nodes to write.</summary>
    public bool IsListed { get; set; }

    public bool IsFree { get; set; }

    public Entry Reference => new(0, (uint)id, EntryKind.Reference);

    public bool PointsAtNode(int place) => Entries[place].Kind == EntryKind.Reference;
}

/// <summary>A place in a trie: the nodes from its root down, through any sub-tree, and the place in each.</summary>
internal sealed class TriePath
{
    private const int MostNodes = 128;

    public TrieNode[] Nodes { get; } = new TrieNode[MostNodes];

    public int[] Places { get; } = new int[MostNodes];

    /// <summary>The last node's place in the path, or -1 past the last key.</summary>
    public int Depth { get; set; }

    public TrieNode Node => Nodes[Depth];

    public ref int Place => ref Places[Depth];

    public long Key => Node.Keys[Place];

    public ref Entry Entry => ref Node.Entries[Place];

    public bool Holds(TrieNode node) => Array.IndexOf(Nodes, node, 0, Depth + 1) >= 0;
}
