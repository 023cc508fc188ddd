using IndexSim.Core;
using IndexSim.Models.Embedded;

namespace IndexSim.Models.Lmdb;

/// <summary>The sizes of one tree's nodes, as in LMDB's mdb.c. A node is an entry of a page.</summary>
internal sealed class NodeFormat(LmdbSettings settings, int keySize)
{
    /// <summary>A node's header and its pointer.</summary>
    public const int Overhead = 10;

    private const int PageNumber = 8;

    public int PageSize { get; } = settings.PageSize;

    /// <summary>The bytes that a page has for nodes.</summary>
    public int Usable { get; } = settings.PageSize - settings.PageOverhead;

    public int ChildBytes { get; } = Even(Overhead + keySize);

    /// <summary>What a node takes in its page. The first of an inner page has no key.</summary>
    public int Bytes(NumberedPage page, int place)
    {
        if (!page.IsLeaf)
        {
            return place == 0 ? Overhead : ChildBytes;
        }

        Entry entry = page.Entries[place];
        return Even(Overhead + keySize + (Overflows(entry) ? PageNumber : entry.Length));
    }

    /// <summary>What all the nodes of a page take.</summary>
    public int Bytes(NumberedPage page)
    {
        int bytes = 0;
        for (int place = 0; place < page.Count; place++)
        {
            bytes += Bytes(page, place);
        }

        return bytes;
    }

    /// <summary>The adjacent pages that a value has to itself, with one header for all.</summary>
    public int OverflowPages(Entry entry) =>
        Overflows(entry) ? (int)Size.Units(settings.PageOverhead + entry.Length, PageSize) : 0;

    private static int Even(int bytes) => bytes + (bytes % 2);

    // A page has to have room for two nodes.
    private bool Overflows(Entry entry) => Even(Overhead + keySize + entry.Length) > Usable / 2;
}
