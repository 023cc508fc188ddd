using IndexSim.Core;
using IndexSim.Core.Units;

namespace IndexSim.Models.Shared.Logs;

/// <summary>One file of a log.</summary>
internal class LogSegment(IFile file)
{
    public IFile File => file;

    /// <summary>The offset at which the next record goes.</summary>
    public long Bytes { get; set; }

    public ScaledBytes Size => new(Bytes);

    public long Written { get; set; }

    /// <summary>The log's position at the end of this segment.</summary>
    public long End { get; set; }

    public bool IsSealed { get; set; }

    public bool IsOnDevice => IsSealed && Written == Bytes;

    public void Clear()
    {
        file.Truncate();
        Bytes = 0;
        Written = 0;
        IsSealed = false;
    }
}
