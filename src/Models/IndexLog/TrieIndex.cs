using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Models.Miniatures;
using IndexSim.Models.Shared;

namespace IndexSim.Models.IndexLog;

/// <summary>
/// ForestDB's index (Ahn et al., 2016): a trie behind a write buffer. The writer that fills the buffer reads its keys'
/// paths and appends their nodes, each once. The trie changes at once and only the cost waits, so garbage counts are
/// exact. The log's records are the buffer's only log. The index of sequence numbers and commit headers are left out.
/// </summary>
internal sealed class TrieIndex : IExchangingIndex, ISelfChecking, IStorePart
{
    private readonly Store _store;
    private readonly ValueLog _log;
    private readonly ValueLogMiniature _miniature;
    private readonly int _pageSize;
    private readonly long _bufferKeys;
    private readonly HashSet<long> _buffer = [];
    private readonly TriePath _path = new();
    private readonly TriePath _scan = new();

    public TrieIndex(Store store, ValueLog log, IndexLogSettings settings, int keySize)
    {
        _store = store;
        _log = log;
        _pageSize = settings.Pages.PageSize;
        _miniature = new ValueLogMiniature(store.Context, settings);
        _bufferKeys = _miniature.WriteBufferKeys;
        Trie = new ChunkTrie(log, store.Context.Steps, settings, keySize);
        store.Add(this);
    }

    public ChunkTrie Trie { get; }

    public bool Get(long key, out Entry entry)
    {
        bool isBuffered = _buffer.Contains(key);
        bool matches = Trie.Descend(key, _path, isCharged: !isBuffered);
        bool found = matches && _path.Key == key;
        _store.Context.Steps.Compare(isBuffered ? 1 : 0);
        if (matches && !found && !isBuffered)
        {
            // Only the record has the rest of the key.
            _log.Read(_path.Entry.Tag);
        }

        entry = found ? _path.Entry : default;
        return found;
    }

    public bool Exchange(long key, Entry entry, out Entry old)
    {
        bool matches = Trie.Descend(key, _path, isCharged: false);
        bool found = matches && _path.Key == key;
        old = found ? _path.Entry : default;
        if (found)
        {
            _path.Entry = entry;
        }
        else
        {
            Trie.Insert(_path, key, entry, matches);
        }

        Buffer(key);
        return found;
    }

    public bool Remove(long key, out Entry old)
    {
        bool found = Trie.Descend(key, _path, isCharged: false) && _path.Key == key;
        old = found ? _path.Entry : default;
        if (found)
        {
            Trie.Remove(_path);
        }

        Buffer(key);
        return found;
    }

    public void Seek(long key) => Trie.Seek(key, _scan, isCharged: true);

    public bool Next(out long key, out Entry entry)
    {
        if (!Trie.Settle(_scan, isCharged: true))
        {
            key = 0;
            entry = default;
            return false;
        }

        key = _scan.Key;
        entry = _scan.Entry;
        _scan.Place++;
        return true;
    }

    public void EndLoad(bool compact) => Trie.WriteChanged(isCopy: false);

    // A miniature lacks the top levels. They are extrapolated with the leaves' fanout.
    public IndexShape Describe()
    {
        TrieNode[] top = [.. Trie.Nodes.Where(node => !node.IsInSubTree)];
        TrieNode[] subs = [.. Trie.Nodes.Where(node => node.IsInSubTree)];
        double fanout = top.Where(node => node.Level == 0).Average(node => node.Count);
        int knownLevels = _miniature.IsFullSize ? Trie.Root.Level + 1 : 1;
        double NodesAt(int level) => _miniature.AtFullSize(top.Count(node => node.Level == level));
        List<double> counts = TreeLevels.UpToRoot(Enumerable.Range(0, knownLevels).Select(NodesAt), fanout);
        List<LevelShape> levels = TreeLevels.Shapes(counts, _ => _pageSize);
        if (subs.Length > 0)
        {
            double bytes = _miniature.AtFullSize(subs.Sum(node => (double)Trie.Bytes(node)));
            levels.Add(new LevelShape("sub-trees", _miniature.AtFullSize(subs.Length), bytes));
        }

        Dictionary<string, double> structure = TreeLevels.Structure(counts, fanout / Trie.Capacity);
        structure[Metric.SubTrees.Key] = _miniature.AtFullSize(subs.Count(node => node.IsRoot));
        return new IndexShape(levels.Sum(level => level.Bytes), structure, levels);
    }

    public IReadOnlyList<PictureRow> Draw()
    {
        var levels = Trie.Nodes.GroupBy(node => (node.IsInSubTree, node.Level));
        List<PictureRow> rows = [];
        foreach (var level in levels.OrderBy(level => (level.Key.IsInSubTree, -level.Key.Level)))
        {
            IEnumerable<TrieNode> inKeyOrder = level.OrderBy(node => node.Count == 0 ? 0 : node.Last);
            string label = Label(level.Key.IsInSubTree, level.Key.Level);
            rows.Add(new PictureRow(label, [.. inKeyOrder.Select(node => node.Names(Math.Min(1, node.Level)))]));
        }

        return rows;
    }

    public void CheckInvariants()
    {
        TrieNode[] nodes = [.. Trie.Nodes];
        Invariant.Require(
            nodes.All(node => node.Count <= Trie.Capacity && (node.Count > 0 || node == Trie.Root)),
            "no node is overfull or empty"
        );
        Invariant.Require(
            nodes.Sum(node => Enumerable.Range(0, node.Count).Count(node.PointsAtNode)) == nodes.Length - 1,
            "every node but the root has one parent"
        );
        Invariant.Require(
            nodes.All(node => (node.Address is null) == node.IsListed),
            "a node is in the log or waiting to be written"
        );
        CheckKeys();
    }

    private static string Label(bool isInSubTree, int level)
    {
        if (isInSubTree)
        {
            return "sub-trees";
        }

        return level == 0 ? "leaves" : "inner";
    }

    private void CheckKeys()
    {
        var path = new TriePath();
        Trie.Seek(0, path, isCharged: false);
        long last = -1;
        while (Trie.Settle(path, isCharged: false))
        {
            bool isFound = Trie.Descend(path.Key, _path, isCharged: false) && _path.Key == path.Key;
            Invariant.Require(path.Key > last && isFound, "keys ascend, and a search finds each");
            last = path.Key;
            path.Place++;
        }
    }

    // A load's nodes are written once, at its end.
    private void Buffer(long key)
    {
        if (_store.IsLoading)
        {
            return;
        }

        bool isNew = _buffer.Add(key);
        if (!isNew || _buffer.Count < _bufferKeys)
        {
            return;
        }

        foreach (long buffered in _buffer)
        {
            Trie.Descend(buffered, _path, isCharged: true);
            Trie.Change(_path);
        }

        _buffer.Clear();
        Trie.WriteChanged(isCopy: false);
        _store.Context.Steps.Watcher?.Invoke(
            new Picture("the write buffer fills, and its keys' nodes are appended", [.. Draw(), _log.Draw()])
        );
    }
}
