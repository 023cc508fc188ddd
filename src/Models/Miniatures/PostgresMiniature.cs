using IndexSim.Core;

namespace IndexSim.Models.Miniatures;

/// <summary>How the limits of PostgreSQL's vacuum shrink. Its pages and trees shrink as any others do.</summary>
internal sealed class PostgresMiniature(StoreContext context) : Miniature(context)
{
    /// <summary>The miniature's share of a number of rows.</summary>
    public long Rows(long realRows) => Scale.Shrink(realRows);

    /// <summary>The miniature's share of a number of the pool's frames.</summary>
    public int Frames(int realFrames) => (int)Scale.Shrink(realFrames);
}
