namespace IndexSim.Models.InnoDb;

/// <summary>
/// The bytes that MariaDB 10.11 logs for a change to a page, beyond the rows' own and the store's logRecordOverhead.
/// They are added up from its record formats, for page numbers of two bytes.
/// </summary>
internal static class Redo
{
    /// <summary>Its place and the transaction's fields, less the bytes that it shares with the row before it.</summary>
    public const int Row = 11;

    /// <summary>Its place, and the page's newest transaction.</summary>
    public const int SecondaryEntry = 8;

    /// <summary>A record's header is short when the one before it was for the same page.</summary>
    public const int MovedRecord = 3;

    /// <summary>The transaction's fields, and where they and the changed column are.</summary>
    public const int Overwrite = 14;

    /// <summary>A record's place and lengths.</summary>
    public const int Removal = 6;

    /// <summary>In a compressed page, the header's fields and the directory are logged one by one.</summary>
    public const int CompressedUpkeep = 40;
}
