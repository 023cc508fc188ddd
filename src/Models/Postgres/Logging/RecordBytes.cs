namespace IndexSim.Models.Postgres.Logging;

/// <summary>
/// What PostgreSQL 15's log records hold beyond their header and their first page's address. A record's fixed part
/// includes the 2 B that give its length. The sizes are those of xlogrecord.h, heapam_xlog.h and nbtxlog.h.
/// </summary>
internal static class RecordBytes
{
    /// <summary>The address of another page of the same file.</summary>
    public const int OtherPage = 8;

    /// <summary>The place of a line pointer or an index entry in its page.</summary>
    public const int Offset = 2;

    /// <summary>What is logged of a tuple's header: its flags and padding, and the value's first length byte.</summary>
    public const int TupleHeader = 7;

    /// <summary>What goes before a page's image.</summary>
    public const int ImageHeader = 5;

    public const int Insert = 5;
    public const int Update = 16;
    public const int Lock = 10;
    public const int Delete = 10;
    public const int Prune = 10;
    public const int HeapVacuum = 4;
    public const int Visible = 7;
    public const int IndexInsert = 4;
    public const int Split = 12;
    public const int NewRoot = 10;
    public const int Deduplicate = 4;
    public const int IndexDelete = 10;
    public const int IndexVacuum = 6;
    public const int HalfDeadPage = 22;
    public const int UnlinkPage = 38;
}
