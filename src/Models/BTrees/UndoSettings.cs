using IndexSim.Core;

namespace IndexSim.Models;

/// <summary>The undo log of a clustered B-tree. The sizes default to those of InnoDB.</summary>
public sealed record UndoSettings
{
    [Setting(
        "Whether a write copies the old row to undo pages, and a delete only marks its entries until they are purged."
    )]
    public bool Undo { get; init; }

    [Setting(
        "Rollback segments, which transactions use in turn. Each keeps a header page and an undo page busy.",
        Min = 1,
        Max = 4096
    )]
    public int UndoSegments { get; init; } = 128;

    [Setting("Undo page bytes for each byte of an old value.", Unit.Number, Min = 1, Max = 4)]
    public double UndoExpansion { get; init; } = 1;

    [Setting("Undo page bytes for each row updated or deleted, beyond its key and old value.", Unit.Bytes, Max = 4096)]
    public int UndoRowOverhead { get; init; } = 26;

    [Setting("Undo page bytes for each transaction.", Unit.Bytes, Max = 4096)]
    public int UndoTransactionOverhead { get; init; } = 186;

    [Setting("Log bytes for purging one transaction's undo.", Unit.Bytes, Max = 4096)]
    public int PurgeLogOverhead { get; init; } = 30;

    [Setting("Rows that are changed between one run of purge and the next.", Min = 1, Max = 1e6)]
    public int PurgeBatch { get; init; } = 1000;

    [Setting("Threads that purge.", Min = 1, Max = 32)]
    public int PurgeThreads { get; init; } = 1;

    internal double RowBytes(int valueSize) => (UndoExpansion * valueSize) + UndoRowOverhead;
}
