using System.Buffers.Binary;
using Microsoft.Win32.SafeHandles;

namespace IndexSim.Referee.Engines.Sqlite;

/// <summary>
/// Counts a tree's pages by reading the database file, since this build of SQLite has no dbstat table.
/// </summary>
internal static class TreeCensus
{
    // A page's first byte has this bit if it is a leaf.
    private const byte LeafFlag = 8;

    // Where an inner page keeps its number of cells, its last child and its cells' offsets.
    private const int CellCount = 3;
    private const int LastChild = 8;
    private const int CellOffsets = 12;

    public static (int Height, int LeafPages) Take(string path, int pageSize, int root)
    {
        using SafeFileHandle file = File.OpenHandle(path, share: FileShare.ReadWrite);
        byte[] Read(int number)
        {
            byte[] page = new byte[pageSize];
            RandomAccess.Read(file, page, (number - 1L) * pageSize);
            return page;
        }

        int height = 1;
        int[] level = [root];
        while ((Read(level[0])[0] & LeafFlag) == 0)
        {
            level = [.. level.Select(Read).SelectMany(Children)];
            height++;
        }

        return (height, level.Length);
    }

    // Each cell starts with its child's number.
    private static IEnumerable<int> Children(byte[] page)
    {
        int Short(int offset) => BinaryPrimitives.ReadUInt16BigEndian(page.AsSpan(offset));
        return Enumerable
            .Range(0, Short(CellCount))
            .Select(cell => Short(CellOffsets + (2 * cell)))
            .Append(LastChild)
            .Select(offset => BinaryPrimitives.ReadInt32BigEndian(page.AsSpan(offset)));
    }
}
