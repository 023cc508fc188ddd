using IndexSim.Core;
using IndexSim.Core.Units;

namespace IndexSim.Models.Miniatures;

/// <summary>
/// How a fractal tree shrinks. At first its nodes do, and the tree keeps its shape. Once they are as small as they may
/// be, the tree loses nodes instead.
/// </summary>
internal sealed class FractalMiniature : Miniature
{
    public FractalMiniature(StoreContext context, FractalSettings settings)
        : base(context)
    {
        NodeSize = ScaledBytes.Max(Scale.ShrinkBytes(settings.NodeSize), new(SmallestNode(settings, Data)));
        NodeShrinkage = settings.NodeSize / NodeSize.Value;
        Thinning = Math.Max(1, Scale.Factor / NodeShrinkage);
    }

    public ScaledBytes NodeSize { get; }

    /// <summary>How many times larger a real node is.</summary>
    public double NodeShrinkage { get; }

    /// <summary>How many real nodes one stands for: the part of the scale that shrinking does not cover.</summary>
    public double Thinning { get; }

    /// <summary>A thinned tree has to keep many leaves, under several parents.</summary>
    public static long MaxScale(FractalSettings settings, DataSettings data)
    {
        const int FewestLeaves = 256;
        const int FewestParents = 4;
        long smallest = SmallestNode(settings, data);
        long byLeaves = (long)(data.Bytes / smallest / Math.Max(FewestLeaves, FewestParents * settings.Fanout));
        long byLog = StoreMiniature.MaxScaleOfLog(settings.LogSizeFor(data), data);
        return Math.Min(byLog, Math.Max(settings.NodeSize / smallest, byLeaves));
    }

    // A half-full leaf still has to hold a real basement node, and a buffer several messages. With fewer, the fullest
    // buffer would be far above the mean by chance, and flushes would be too cheap.
    private static long SmallestNode(FractalSettings settings, DataSettings data)
    {
        const long FewestMessages = 4;
        long byBasement = Math.Max(2L * settings.BasementSize, SmallestFile);
        long byBuffers = FewestMessages * settings.Fanout * (RowSize(data) + settings.MessageOverhead);
        return Math.Min(settings.NodeSize, Math.Max(byBasement, byBuffers));
    }
}
