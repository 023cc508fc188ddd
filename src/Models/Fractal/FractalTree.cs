using IndexSim.Core;
using IndexSim.Core.Units;
using IndexSim.Models.Miniatures;
using IndexSim.Models.Shared;

namespace IndexSim.Models.Fractal;

/// <summary>
/// A buffered B-tree, after PerconaFT, the library under TokuDB. A write is a message in one of the root's buffers. A
/// node that outgrows its size flushes its fullest buffer to that child, and a leaf applies the messages that reach it.
/// Left out: older versions of rows, promotion other than to the last leaf, flushes that queries provoke, and merges of
/// inner nodes.
/// </summary>
internal sealed class FractalTree : IIndex, ISelfChecking
{
    private readonly NodeCache _nodes;
    private readonly BufferFlusher _flusher;
    private readonly FractalSettings _settings;
    private readonly Steps _steps;
    private readonly FractalCursor _lookup;
    private readonly FractalCursor _scan;
    private readonly SortedKeys _merged = new(4);

    public FractalTree(NodeCache nodes, BufferFlusher flusher, IndexSpec spec)
    {
        _nodes = nodes;
        _flusher = flusher;
        _settings = nodes.Settings;
        _steps = nodes.Store.Context.Steps;
        KeySize = spec.KeySize;
        _lookup = new FractalCursor(nodes);
        _scan = new FractalCursor(nodes);
        double dataCompressesTo = spec.CompressesTo ?? nodes.Store.Context.Data.ShareLeftBy(_settings.Compression);
        CompressesTo = _settings.Compression == Codec.None ? 1 : dataCompressesTo;
        MissingComparisons = Math.Log2(nodes.Miniature.Thinning);
        Root = NewNode(0);
    }

    public FractalNode Root { get; private set; }

    public int KeySize { get; }

    public double CompressesTo { get; }

    /// <summary>What the pivots of the nodes that a miniature lacks would add to a descent.</summary>
    public double MissingComparisons { get; }

    public int RowBytes(Entry entry) => KeySize + entry.Length + _settings.RowOverhead;

    public int MessageBytes(Entry entry) => KeySize + entry.Length + _settings.MessageOverhead;

    /// <summary>
    /// What a node may hold. A thinned tree's root stands for only as many real nodes as its children would need.
    /// </summary>
    public ScaledBytes Capacity(FractalNode node)
    {
        FractalMiniature miniature = _nodes.Miniature;
        if (node != Root || node.Level == 0)
        {
            return miniature.NodeSize;
        }

        double share = Math.Clamp(2.0 * node.Count / _settings.Fanout, 1 / miniature.Thinning, 1);
        return (miniature.NodeSize * share).Truncate();
    }

    public bool Get(long key, out Entry entry) => _lookup.Get(Root, key, out entry);

    public void Seek(long key) => _scan.Seek(Root, key);

    public bool Next(out long key, out Entry entry) => _scan.Next(out key, out entry);

    public void Insert(long key, Entry entry)
    {
        if (_settings.UniqueChecks && !_nodes.Store.IsLoading)
        {
            Get(key, out _);
        }

        Put(key, entry);
    }

    public void Delete(long key) => Put(key, Entry.Tombstone);

    public void Put(long key, Entry entry)
    {
        _nodes.Store.Log.Record(KeySize + entry.Length);
        if (PromotionTarget(key) is { } leaf)
        {
            PutInLeaf(leaf, key, entry);
            return;
        }

        _nodes.Open(Root, byClient: true);
        MessageBuffer buffer = Root.Buffers[Root.ChildFor(key)];
        _steps.Search(Root.Count);
        _steps.Compare(MissingComparisons);
        _steps.Search((long)(buffer.Count * _nodes.Miniature.NodeShrinkage));
        buffer.Insert(buffer.LowerBound(key), key, entry);
        buffer.Bytes += MessageBytes(entry);
        Root.Bytes += MessageBytes(entry);
        Close(Root);
    }

    /// <summary>Moves the node's fullest buffer to its child.</summary>
    public void Flush(FractalNode node)
    {
        int place = node.FullestBuffer();
        FractalNode child = node.Children[place];
        MessageBuffer buffer = node.Buffers[place];
        int messages = buffer.Count;
        _nodes.Open(node, byClient: false);
        _nodes.Open(child, byClient: false);
        if (child.Level == 0)
        {
            Apply(buffer, child);
        }
        else
        {
            Distribute(buffer, child);
        }

        node.Bytes -= buffer.Bytes;
        buffer.Count = 0;
        buffer.Bytes = 0;
        Close(node);
        Close(child);
        if (_steps.Watcher is { } watcher)
        {
            string target = child.Level == 0 ? "a leaf" : "an inner node";
            watcher(new Picture($"the fullest buffer, of {messages}, is flushed to {target}", Draw()));
        }

        // PerconaFT merges a leaf that is less than a quarter full.
        bool isUnderfull = child.Level == 0 && child.Size < (_nodes.Miniature.NodeSize / 4).Truncate();
        if (isUnderfull && node.Count > 1)
        {
            MergeLeaves(node, Math.Max(0, place - 1));
        }
        else
        {
            SplitIfFull(child, byClient: false);
        }
    }

    public IndexShape Describe() => FractalShape.Describe(this, _nodes);

    public IReadOnlyList<PictureRow> Draw() => FractalShape.Draw(this);

    public void CheckInvariants() => FractalShape.Check(Root, 0, long.MaxValue, _settings.Fanout);

    // A key beyond the last row goes straight to the last leaf, if no older message waits on the way. So appends are
    // written once.
    private FractalNode? PromotionTarget(long key)
    {
        FractalNode node = Root;
        while (node.Level > 0 && node.Buffers[^1].Count == 0 && key >= node.Last)
        {
            node = node.Children[^1];
        }

        if (node.Level > 0)
        {
            return null;
        }

        bool isAppend = node.Count > 0 && key > node.Last;
        return node == Root || isAppend ? node : null;
    }

    private void PutInLeaf(FractalNode leaf, long key, Entry entry)
    {
        _nodes.Open(leaf, byClient: true);
        _steps.Compare(Root.Level);
        _steps.Search(leaf == Root ? (long)(leaf.Count * _nodes.Miniature.NodeShrinkage) : 1);
        int place = leaf.LowerBound(key);
        bool appends = place == leaf.Count;
        if (leaf.HasAt(place, key))
        {
            leaf.Bytes -= RowBytes(leaf.Entries[place]);
            leaf.RemoveAt(place);
        }

        if (!entry.IsTombstone)
        {
            leaf.Insert(place, key, entry);
            leaf.Bytes += RowBytes(entry);
        }

        Close(leaf);
        SplitIfFull(leaf, byClient: true, appends);
    }

    private void Distribute(MessageBuffer messages, FractalNode node)
    {
        int first = 0;
        while (first < messages.Count)
        {
            int place = node.ChildFor(messages.Keys[first]);
            MessageBuffer buffer = node.Buffers[place];
            bool isLastChild = place + 1 == node.Count;
            int end = first;
            while (end < messages.Count && (isLastChild || messages.Keys[end] < node.Keys[place + 1]))
            {
                buffer.Bytes += MessageBytes(messages.Entries[end]);
                end++;
            }

            buffer.Merge(messages, first, end);

            // The real buffer is in order of arrival, so each message is searched for alone.
            double perMessage = Math.Log2(node.Count * buffer.Count * _nodes.Miniature.NodeShrinkage);
            _steps.Compare((end - first) * perMessage);
            first = end;
        }

        node.Bytes += messages.Bytes;
    }

    private void Apply(MessageBuffer messages, FractalNode leaf)
    {
        double realRows = Math.Max(2, leaf.Count * _nodes.Miniature.NodeShrinkage);
        _steps.Compare(messages.Count * Math.Log2(realRows));
        int row = 0;
        _merged.Count = 0;
        for (int i = 0; i < messages.Count; i++)
        {
            long key = messages.Keys[i];
            Entry entry = messages.Entries[i];
            if (i > 0 && messages.Keys[i - 1] == key)
            {
                continue;
            }

            int place = leaf.LowerBound(key);
            _merged.Append(leaf, row, place - row);
            row = place;
            if (leaf.HasAt(place, key))
            {
                leaf.Bytes -= RowBytes(leaf.Entries[row]);
                row++;
            }

            if (!entry.IsTombstone)
            {
                _merged.Insert(_merged.Count, key, entry);
                leaf.Bytes += RowBytes(entry);
            }
        }

        leaf.MoveTail(row, _merged);
        leaf.Count = 0;
        _merged.MoveTail(0, leaf);
    }

    private void MergeLeaves(FractalNode parent, int place)
    {
        FractalNode left = parent.Children[place];
        FractalNode right = parent.Children[place + 1];
        _nodes.Open(left, byClient: false);
        _nodes.Open(right, byClient: false);
        right.MoveTail(0, left);
        left.Bytes += right.Bytes;
        parent.Buffers[place + 1].MoveTail(0, parent.Buffers[place]);
        parent.Buffers[place].Bytes += parent.Buffers[place + 1].Bytes;
        parent.RemoveChildren(place + 1, 1);
        _nodes.Forget(right);
        Close(left);
        Close(parent);
        _steps.Watcher?.Invoke(new Picture("two leaves merge", Draw()));
        SplitIfFull(left, byClient: false);
    }

    private bool MustSplit(FractalNode node)
    {
        if (node.Level > 0)
        {
            return node.Count > _settings.Fanout;
        }

        return node.Size > _nodes.Miniature.NodeSize && node.Count >= 2;
    }

    private void SplitIfFull(FractalNode node, bool byClient, bool appends = false)
    {
        if (!MustSplit(node))
        {
            return;
        }

        if (node == Root)
        {
            Root = NewNode(node.Level + 1);
            Root.AddChild(0, 0, node, new MessageBuffer());
        }

        FractalNode parent = node.Parent!;
        FractalNode right = NewNode(node.Level);
        _nodes.Open(parent, byClient);
        if (node.Level == 0)
        {
            MoveUpperRows(node, right, appends);
        }
        else
        {
            MoveUpperChildren(node, right);
        }

        node.Bytes -= right.Bytes;
        AddSibling(parent, right);
        Close(node);
        Close(right);
        Close(parent);
        _steps.Watcher?.Invoke(new Picture(node.Level == 0 ? "a leaf splits" : "an inner node splits", Draw()));
        SplitIfFull(parent, byClient);
        SplitIfFull(node, byClient);
        SplitIfFull(right, byClient);
    }

    // The new child takes the messages that wait for its keys.
    private void AddSibling(FractalNode parent, FractalNode right)
    {
        int place = parent.ChildFor(right.Keys[0]);
        MessageBuffer buffer = parent.Buffers[place];
        MessageBuffer upper = new();
        buffer.MoveTail(buffer.LowerBound(right.Keys[0]), upper);
        for (int i = 0; i < upper.Count; i++)
        {
            upper.Bytes += MessageBytes(upper.Entries[i]);
        }

        buffer.Bytes -= upper.Bytes;
        parent.AddChild(place + 1, right.Keys[0], right, upper);
    }

    // A leaf splits in half, but appends leave it full.
    private void MoveUpperRows(FractalNode leaf, FractalNode right, bool appends)
    {
        int place = leaf.Count;
        do
        {
            place--;
            right.Bytes += RowBytes(leaf.Entries[place]);
        } while (!appends && place > 1 && 2 * right.Bytes < leaf.Bytes);

        leaf.MoveTail(place, right);
    }

    private static void MoveUpperChildren(FractalNode node, FractalNode right)
    {
        int half = node.Count / 2;
        for (int place = half; place < node.Count; place++)
        {
            right.AddChild(right.Count, node.Keys[place], node.Children[place], node.Buffers[place]);
            right.Bytes += node.Buffers[place].Bytes;
        }

        node.RemoveChildren(half, right.Count);
    }

    private FractalNode NewNode(int level)
    {
        var node = new FractalNode(this, level);
        _nodes.Open(node, byClient: false);
        if (level > 0)
        {
            _flusher.InnerNodes.Add(node);
        }

        return node;
    }

    private void Close(FractalNode node)
    {
        _nodes.Resize(node);
        if (node.Level > 0)
        {
            _flusher.Review(node);
        }
    }
}
