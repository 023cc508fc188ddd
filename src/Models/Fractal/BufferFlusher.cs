using IndexSim.Core;
using IndexSim.Core.Units;

namespace IndexSim.Models.Fractal;

/// <summary>
/// Chooses the inner nodes to flush: those that are over their capacity, and those that the cleaner picks.
/// </summary>
internal sealed class BufferFlusher : IWorker, IStorePart
{
    // How many nodes the cleaner compares for one flush. Assumed.
    private const int CleanerWindow = 8;

    private readonly NodeCache _nodes;
    private readonly Background _background;
    private readonly Queue<FractalNode> _full = new();
    private ScaledBytes _excess;
    private int _hand;
    private bool _isCleaningDue;

    public BufferFlusher(NodeCache nodes)
    {
        _nodes = nodes;
        _background = nodes.Store.Context.Background;
        for (int thread = 0; thread < nodes.Settings.FlushThreads; thread++)
        {
            _background.Add(this);
        }

        if (nodes.Settings.CleanerRate > 0)
        {
            _background.Add(new Cleaner(this));

            // Smaller nodes are flushed that much more often, so the cleaner moves the real bytes a second.
            double flushesPerSecond = nodes.Settings.CleanerRate * nodes.Miniature.NodeShrinkage;
            _background.Every(Duration.FromSeconds(1 / flushesPerSecond), WakeCleaner);
        }
    }

    public List<FractalNode> InnerNodes { get; } = [];

    public string Pool => "flush";

    public long Debt => _excess.Whole;

    // Stands for the locks that a flush holds on its nodes: writers run ahead by one node's worth at most. Assumed.
    public double WriteRateLimit => _excess > _nodes.Miniature.NodeSize ? 0 : double.PositiveInfinity;

    public double? StopShrinkage => _nodes.Miniature.NodeShrinkage;

    /// <summary>Call when an inner node's messages have changed.</summary>
    public void Review(FractalNode node)
    {
        ScaledBytes excess = ScaledBytes.Max(ScaledBytes.Zero, node.Size - node.Tree.Capacity(node));
        _excess += excess - node.Excess;
        node.Excess = excess;
        if (excess > ScaledBytes.Zero && !node.IsQueuedToFlush)
        {
            node.IsQueuedToFlush = true;
            _full.Enqueue(node);
            _background.Wake();
        }
    }

    public void EndLoad(bool compact)
    {
        while (compact && HighestWithMessages() is { } highest)
        {
            while (highest.Bytes > 0)
            {
                highest.Tree.Flush(highest);
            }
        }
    }

    public bool Work()
    {
        if (_full.TryDequeue(out FractalNode? node))
        {
            node.IsQueuedToFlush = false;
            if (node.Excess > ScaledBytes.Zero)
            {
                node.Tree.Flush(node);
            }

            return true;
        }

        return false;
    }

    private FractalNode? HighestWithMessages() => InnerNodes.Where(node => node.Bytes > 0).MaxBy(node => node.Level);

    private void WakeCleaner()
    {
        _isCleaningDue = true;
        _background.Wake();
    }

    private bool Clean()
    {
        _isCleaningDue = false;
        FractalNode? fullest = null;
        for (int i = 0; i < Math.Min(CleanerWindow, InnerNodes.Count); i++)
        {
            _hand = (_hand + 1) % InnerNodes.Count;
            FractalNode node = InnerNodes[_hand];
            if (node.Bytes > (fullest?.Bytes ?? 0))
            {
                fullest = node;
            }
        }

        fullest?.Tree.Flush(fullest);
        return fullest is not null;
    }

    // PerconaFT's cleaner is one thread, so it may not reach a high rate.
    private sealed class Cleaner(BufferFlusher owner) : IWorker
    {
        public string Pool => "cleaner";

        public bool Work() => owner._isCleaningDue && owner.Clean();
    }
}
