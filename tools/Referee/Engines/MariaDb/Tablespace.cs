using IndexSim.Core;
using static System.Buffers.Binary.BinaryPrimitives;

namespace IndexSim.Referee.Engines.MariaDb;

/// <summary>The pages in use in a table's .ibd file, counted from the file. The offsets are InnoDB's own.</summary>
internal sealed class Tablespace
{
    private const int TypeOffset = 24;
    private const int FreeLimitOffset = 50;
    private const int FlagsOffset = 54;
    private const int LevelOffset = 64;
    private const int IndexIdOffset = 66;
    private const int DescriptorsOffset = 150;
    private const int DescriptorHeader = 24;
    private const int PrimaryRoot = 3;
    private const int IndexType = 17855;

    // A value's page, and the first and later pages of a compressed value.
    private static readonly int[] ValueTypes = [10, 11, 12];

    private readonly int _pagesPerExtent;
    private readonly int _storedSize;

    public Tablespace(string path, int pageSize)
    {
        _pagesPerExtent = Math.Max(64, Size.MiB / pageSize);
        using FileStream file = File.OpenRead(path);
        byte[] header = new byte[DescriptorsOffset];
        file.ReadExactly(header);
        _storedSize = StoredSize(ReadInt32BigEndian(header.AsSpan(FlagsOffset)), pageSize);
        long pages = Math.Min(file.Length / _storedSize, ReadUInt32BigEndian(header.AsSpan(FreeLimitOffset)));
        file.Position = 0;
        Count(file, pages);
    }

    /// <summary>The bytes in the pages of all indexes and of large values.</summary>
    public long Bytes { get; private set; }

    public long PrimaryLeaves { get; private set; }

    public int PrimaryHeight { get; private set; }

    // The newer format, full_crc32, is marked by bit 4. In the older one, bits 1 to 4 give a compressed page's size.
    private static int StoredSize(int flags, int pageSize)
    {
        int shift = (flags & 16) == 0 ? (flags >> 1) & 7 : 0;
        return shift == 0 ? pageSize : 512 << shift;
    }

    private void Count(FileStream file, long pages)
    {
        byte[] page = new byte[_storedSize];
        byte[] descriptors = [];
        long primary = 0;
        for (long number = 0; number < pages; number++)
        {
            file.ReadExactly(page);

            // A page of descriptors covers as many pages as it has bytes.
            int place = (int)(number % _storedSize);
            descriptors = place == 0 ? [.. page] : descriptors;
            int type = ReadUInt16BigEndian(page.AsSpan(TypeOffset));
            if (IsFree(descriptors, place) || (type != IndexType && !ValueTypes.Contains(type)))
            {
                continue;
            }

            Bytes += _storedSize;
            long index = ReadInt64BigEndian(page.AsSpan(IndexIdOffset));
            int level = ReadUInt16BigEndian(page.AsSpan(LevelOffset));
            if (number == PrimaryRoot)
            {
                primary = index;
                PrimaryHeight = level + 1;
            }

            PrimaryLeaves += type == IndexType && index == primary && level == 0 ? 1 : 0;
        }
    }

    // An extent's descriptor ends with two bits for each of its pages, of which the first says that the page is free.
    private bool IsFree(byte[] descriptors, int place)
    {
        (int extent, int page) = Math.DivRem(place, _pagesPerExtent);
        int bitmap = DescriptorsOffset + (extent * (DescriptorHeader + (_pagesPerExtent / 4))) + DescriptorHeader;
        return ((descriptors[bitmap + (page / 4)] >> (2 * (page % 4))) & 1) == 1;
    }
}
