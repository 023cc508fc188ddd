using IndexSim.Core;

namespace IndexSim.Models.IndexLog;

/// <summary>
/// ForestDB's HB+-trie (Ahn et al., 2016): a B-tree over one chunk of the key, with a sub-tree over the next chunk only
/// where keys share the first. A simulated key's two halves stand for the two chunks in which keys can differ; other
/// bytes are a prefix or suffix that the trie skips. A changed node is appended to the log. Nodes go when empty, and
/// never merge.
/// </summary>
internal sealed class ChunkTrie
{
    /// <summary>
    /// A root takes only the sub-blocks that it needs, so that small sub-trees share a block. Their size is assumed.
    /// </summary>
    private const int SmallestNode = 128;

    // The mask that keeps every bit of a key.
    private const long WholeKey = -1;

    private readonly ValueLog _log;
    private readonly Steps _steps;
    private readonly PageSettings _pages;
    private readonly int _entrySize;
    private readonly long _firstChunk;
    private readonly List<TrieNode> _nodes = [];
    private readonly List<TrieNode> _changed = [];
    private readonly Stack<TrieNode> _free = new();

    public ChunkTrie(ValueLog log, Steps steps, IndexLogSettings settings, int keySize)
    {
        _log = log;
        _steps = steps;
        _pages = settings.Pages;
        _entrySize = settings.TrieEntrySize(keySize);
        _firstChunk = keySize > settings.ChunkSize ? Key.At(-1) : WholeKey;
        Capacity = Math.Max(3, _pages.UsableBytes / _entrySize);
        Root = NewNode(level: 0, isRoot: true, isInSubTree: false);
    }

    public TrieNode Root { get; }

    public int Capacity { get; }

    public IEnumerable<TrieNode> Nodes => _nodes.Where(node => !node.IsFree);

    public int Bytes(TrieNode node)
    {
        if (!node.IsRoot)
        {
            return _pages.PageSize;
        }

        long used = _pages.PageOverhead + (Math.Max(1, node.Count) * _entrySize);
        return (int)Math.Min(_pages.PageSize, Size.RoundUp(used, SmallestNode));
    }

    /// <summary>
    /// Finds where a key is or would be. Returns whether a row is there that the trie cannot tell from it.
    /// </summary>
    public bool Descend(long key, TriePath path, bool isCharged)
    {
        TrieNode node = Root;
        for (int depth = 0; ; depth++)
        {
            long mask = Mask(node);
            int place = node.Level > 0 ? Math.Max(0, node.LowerBound(key + 1) - 1) : node.LowerBound(key & mask);
            path.Nodes[depth] = node;
            path.Places[depth] = place;
            path.Depth = depth;
            if (isCharged)
            {
                Read(node);
                Search(node);
            }

            bool matches = node.Level > 0 || (place < node.Count && (node.Keys[place] & mask) == (key & mask));
            if (!matches || !node.PointsAtNode(place))
            {
                return matches;
            }

            node = _nodes[(int)node.Entries[place].Tag];
        }
    }

    /// <summary>Moves on to the first row at or after the path's place, and returns whether there is one.</summary>
    public bool Settle(TriePath path, bool isCharged)
    {
        while (path.Depth >= 0)
        {
            if (path.Place >= path.Node.Count)
            {
                LeaveNode(path);
            }
            else if (path.Node.PointsAtNode(path.Place))
            {
                EnterChild(path, isCharged);
            }
            else
            {
                return true;
            }
        }

        return false;
    }

    public void Seek(long key, TriePath path, bool isCharged)
    {
        if (Descend(key, path, isCharged) && path.Key < key)
        {
            path.Place++;
        }
    }

    /// <summary>
    /// Adds a key where <see cref="Descend"/> ended. If another row has its chunk, the two start a sub-tree.
    /// </summary>
    public void Insert(TriePath path, long key, Entry entry, bool sharesChunk)
    {
        if (sharesChunk)
        {
            TrieNode sub = NewNode(level: 0, isRoot: true, isInSubTree: true);
            sub.Insert(0, path.Key, path.Entry);
            sub.Insert(key < path.Key ? 0 : 1, key, entry);
            path.Node.Keys[path.Place] = key & _firstChunk;
            path.Entry = sub.Reference;
            return;
        }

        path.Node.Insert(path.Place, key, entry);
        bool isAppend = IsAtRightEdge(path);
        for (int depth = path.Depth; depth >= 0 && path.Nodes[depth].Count > Capacity; depth--)
        {
            Split(path, depth, isAppend);
        }
    }

    public void Remove(TriePath path)
    {
        path.Node.RemoveAt(path.Place);
        while (path.Node.Count == 0 && path.Depth > 0)
        {
            Change(path.Node);
            path.Node.IsFree = true;
            _free.Push(path.Node);
            path.Depth--;
            path.Node.RemoveAt(path.Place);
        }

        if (Root.Count == 0)
        {
            Root.Level = 0;
        }
    }

    /// <summary>A node that moves changes its parent, so a change reaches the root.</summary>
    public void Change(TriePath path)
    {
        for (int depth = 0; depth <= path.Depth; depth++)
        {
            Change(path.Nodes[depth]);
        }
    }

    public void ChangeNodesInVictims()
    {
        foreach (TrieNode node in _nodes)
        {
            if (node.Address is { } address && _log.IsInVictim(address))
            {
                Change(node);
            }
        }
    }

    /// <summary>Appends the changed nodes to the log, but for those on a path that is still changing.</summary>
    public void WriteChanged(bool isCopy, TriePath? open = null)
    {
        int kept = 0;
        for (int place = 0; place < _changed.Count; place++)
        {
            TrieNode node = _changed[place];
            node.IsListed = open is not null && open.Holds(node);
            if (node.IsListed)
            {
                _changed[kept] = node;
                kept++;
            }
            else if (!node.IsFree)
            {
                node.Address = _log.Append(node.Id, new Entry(Bytes(node), 0, EntryKind.Reference), isCopy);
                _log.Keep(node.Address.Value);
            }
        }

        _changed.RemoveRange(kept, _changed.Count - kept);
    }

    /// <summary>Whether the path ends at the last row of its own B-tree.</summary>
    private static bool IsAtRightEdge(TriePath path)
    {
        int depth = path.Depth;
        while (path.Places[depth] == path.Nodes[depth].Count - 1)
        {
            if (path.Nodes[depth].IsRoot)
            {
                return true;
            }

            depth--;
        }

        return false;
    }

    private static void LeaveNode(TriePath path)
    {
        path.Depth--;
        if (path.Depth >= 0)
        {
            path.Place++;
        }
    }

    private void EnterChild(TriePath path, bool isCharged)
    {
        TrieNode child = _nodes[(int)path.Entry.Tag];
        path.Depth++;
        path.Nodes[path.Depth] = child;
        path.Place = 0;
        if (isCharged)
        {
            Read(child);
        }
    }

    private long Mask(TrieNode node) => node.IsInSubTree ? WholeKey : _firstChunk;

    private void Read(TrieNode node)
    {
        if (node.Address is { } address)
        {
            _log.Read(address);
        }
    }

    // The miniature has thinned out the first chunks, not the keys that share one.
    private void Search(TrieNode node)
    {
        if (node == Root)
        {
            _steps.SearchAtFullSize(node.Count);
        }
        else
        {
            _steps.Search(node.Count);
        }
    }

    private void Change(TrieNode node)
    {
        if (node.Address is { } address)
        {
            _log.Kill(address);
            node.Address = null;
        }

        if (!node.IsListed)
        {
            node.IsListed = true;
            _changed.Add(node);
        }
    }

    // A root stays where it is, and hands its entries down. A parent's first child may hold keys below its separator,
    // so that is lowered.
    private void Split(TriePath path, int depth, bool isAppend)
    {
        TrieNode node = path.Nodes[depth];
        TrieNode right = NewNode(node.Level, isRoot: false, node.IsInSubTree);
        int kept = isAppend ? Math.Max(1, (int)(Capacity * _pages.AppendFill)) : node.Count / 2;
        node.MoveTail(kept, right);
        long separator = right.Keys[0] & Mask(node);
        Change(node);
        if (node.IsRoot)
        {
            TrieNode left = NewNode(node.Level, isRoot: false, node.IsInSubTree);
            node.Level++;
            node.MoveTail(0, left);
            node.Insert(0, 0, left.Reference);
            node.Insert(1, separator, right.Reference);
        }
        else
        {
            TrieNode parent = path.Nodes[depth - 1];
            parent.Keys[0] = 0;
            parent.Insert(path.Places[depth - 1] + 1, separator, right.Reference);
        }
    }

    private TrieNode NewNode(int level, bool isRoot, bool isInSubTree)
    {
        if (!_free.TryPop(out TrieNode? node))
        {
            node = new TrieNode(_nodes.Count);
            _nodes.Add(node);
        }

        node.Level = level;
        node.IsRoot = isRoot;
        node.IsInSubTree = isInSubTree;
        node.IsFree = false;
        Change(node);
        return node;
    }
}
