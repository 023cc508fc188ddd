using IndexSim.Core;

namespace IndexSim.Models.Miniatures;

/// <summary>
/// How SQLite shrinks. Transactions and checkpoints keep their real numbers of pages, which a <see cref="TwinChooser"/>
/// tells apart. Only the room that they take in the cache and on the device shrinks.
/// </summary>
internal sealed class SqliteMiniature(StoreContext context) : Miniature(context)
{
    /// <summary>The one twin of a page whose place in the real cache the miniature's cache follows.</summary>
    public RealPage CachedTwin(int page) => new(page, Hash.Below(Hash.Mix((ulong)page), Scale.Factor));

    /// <summary>SQLite stops one page short of its cache's size, which is next to nothing in a miniature.</summary>
    public long UnusedCache(int pageSize) => IsFullSize ? pageSize : 0;

    /// <summary>The length at which a journal's file wraps round, if the real one is this long.</summary>
    public long JournalRoom(long realBytes) => Math.Max(SmallestFile, Scale.ShrinkToPages(realBytes));
}
