using IndexSim.Core;
using IndexSim.Models.Shared.Logs;

namespace IndexSim.Models.Silt;

/// <summary>
/// A log store, and later the hash store that it becomes. The table stays as it is: conversion writes the records in
/// the order of their slots, after which no offsets are needed.
/// </summary>
internal sealed class CuckooStore(IFileSystem files)
{
    /// <summary>The paper's log offset.</summary>
    public const int OffsetSize = 4;

    public CuckooTable Table { get; } = new();

    public LogSegment Log { get; } = new(files.Create());

    public IFile HashFile { get; } = files.Create();

    /// <summary>Records in the log, overwritten ones included.</summary>
    public long Records { get; set; }

    /// <summary>Bytes of the records that the table points at.</summary>
    public long LiveBytes { get; set; }

    /// <summary>Empty slots take their room in the file too.</summary>
    public long HashBytes => LiveBytes * Table.Slots / Table.Count;

    public bool IsConverted { get; set; }

    public IEnumerable<SlotRecord> Contents() =>
        Enumerable.Range(0, Table.Slots).Where(Table.IsUsed).Select(slot => Table[slot]);
}
