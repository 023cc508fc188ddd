using System.Numerics;
using IndexSim.Core;

namespace IndexSim.Models.Sqlite;

/// <summary>
/// The sizes of one tree's cells, as in SQLite's file format. A cell is an entry of a page. Its payload is a record,
/// and what of that does not fit in the cell goes to a chain of overflow pages.
/// </summary>
/// <param name="pageSize">Bytes in a page.</param>
/// <param name="payloadOf">The bytes of an entry's record.</param>
/// <param name="rowidOf">The rowid of a key, if this is a tree of rowids. Any other has its key in the record.</param>
internal sealed class CellFormat(int pageSize, Func<long, Entry, int> payloadOf, Func<long, long>? rowidOf = null)
{
    private const int LeafHeader = 8;
    private const int InnerHeader = 12;
    private const int CellPointer = 2;
    private const int PageNumber = 4;
    private const int SmallestCell = 4;

    // A leaf of rowids may hold one cell, and any other page has to have room for four.
    private readonly int _mostLocal = rowidOf is null ? ((pageSize - 12) * 64 / 255) - 23 : pageSize - 35;
    private readonly int _leastLocal = ((pageSize - 12) * 32 / 255) - 23;

    /// <summary>
    /// Whether entries lie in inner pages too, as in a B-tree. A tree of rowids is a B+tree, with only keys in those.
    /// </summary>
    public bool HasInnerEntries => rowidOf is null;

    public int PageSize => pageSize;

    /// <summary>An integer takes a byte for every seven bits, and nine at most.</summary>
    public static int VarintSize(long value) => Math.Min(9, 1 + (BitOperations.Log2((ulong)value) / 7));

    /// <summary>The bytes that a page on this level has for cells.</summary>
    public int Usable(int level) => pageSize - (level == 0 ? LeafHeader : InnerHeader);

    /// <summary>What a cell takes in a page on this level.</summary>
    public int Bytes(int level, long key, Entry entry)
    {
        int child = level == 0 ? 0 : PageNumber;
        int rowid = rowidOf is null ? 0 : VarintSize(rowidOf(key));
        if (level > 0 && !HasInnerEntries)
        {
            return CellPointer + child + rowid;
        }

        int payload = payloadOf(key, entry);
        int kept = payload <= _mostLocal ? payload : Local(payload) + PageNumber;
        return CellPointer + Math.Max(SmallestCell, child + VarintSize(payload) + rowid + kept);
    }

    public int OverflowPages(long key, Entry entry)
    {
        int payload = payloadOf(key, entry);
        return payload <= _mostLocal ? 0 : (int)Size.Units(payload - Local(payload), pageSize - PageNumber);
    }

    // The cell keeps what would not fill the last overflow page, if it has room for that.
    private int Local(int payload)
    {
        int local = _leastLocal + ((payload - _leastLocal) % (pageSize - PageNumber));
        return local <= _mostLocal ? local : _leastLocal;
    }
}
