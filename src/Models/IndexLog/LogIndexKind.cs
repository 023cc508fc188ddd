namespace IndexSim.Models;

public enum LogIndexKind
{
    /// <summary>In memory, and rebuilt from the log after a restart. It cannot scan.</summary>
    Hash,
    Btree,
    Lsm,

    /// <summary>
    /// B-trees over chunks of the key, whose nodes are appended to the log. GC rewrites the whole log in key order.
    /// </summary>
    Trie,
}
