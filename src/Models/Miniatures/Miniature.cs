using IndexSim.Core;
using IndexSim.Core.Units;

namespace IndexSim.Models.Miniatures;

/// <summary>
/// How a model is shrunk. The classes in this folder are the only ones among the models that compute with the scale:
/// each says, for one family, what shrinks, what does not, and how far it may go. A model reads its shrunken sizes from
/// one of them, and reports what it holds through <see cref="AtFullSize(ScaledBytes)"/>.
/// </summary>
internal abstract class Miniature(StoreContext context)
{
    /// <summary>A shrunken file keeps this many bytes, so that rounding to whole pages stays small.</summary>
    protected const int SmallestFile = Scale.PagesPerFile * Size.Page;

    public bool IsFullSize => Scale == Scale.Full;

    protected Scale Scale { get; } = context.Scale;

    protected DataSettings Data { get; } = context.Data;

    /// <summary>The real number of rows, pages or other things that the miniature's number stands for.</summary>
    public double AtFullSize(double count) => Scale.Grow(count);

    public double AtFullSize(ScaledBytes bytes) => Scale.GrowBytes(bytes);

    /// <summary>What to ask <see cref="IFile.ReadAtFullSize"/> for, so that it takes as long as a real read.</summary>
    public ScaledBytes ShareOfRead(int realBytes) => Scale.ShrinkBytes(realBytes);

    protected static long RowSize(DataSettings data) => data.KeySize + data.ValueSize;
}
