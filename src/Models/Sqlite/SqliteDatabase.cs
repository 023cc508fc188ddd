using IndexSim.Core;

namespace IndexSim.Models.Sqlite;

/// <summary>One database file: its pages, and a tree in them for each table and index.</summary>
internal sealed class SqliteDatabase : IStorePart
{
    private readonly List<SqliteTree> _trees = [];

    public SqliteDatabase(Store store, SqliteSettings settings)
    {
        Context = store.Context;
        Settings = settings;
        Pager = new Pager(store, settings);
        FreeList = new FreeList(Pager, Context.Space, settings);
        Overflow = new OverflowChains(Pager, FreeList);
        Formats = new CellFormats(Context, settings);
    }

    public StoreContext Context { get; }

    public SqliteSettings Settings { get; }

    public Pager Pager { get; }

    public FreeList FreeList { get; }

    public OverflowChains Overflow { get; }

    public CellFormats Formats { get; }

    /// <summary>Whether this is a table whose rows have rowids, and whose key is too long to be one.</summary>
    public bool NeedsKeyIndex(IndexSpec spec) =>
        !spec.IsSecondary && spec.IsDeclared && Settings.IndexesKeysOf(spec.KeySize);

    public SqliteTree Open(IndexSpec spec) => Open(Formats.Of(spec));

    public SqliteTree Open(CellFormat format)
    {
        _trees.Add(new SqliteTree(this, format));
        return _trees[^1];
    }

    public void Commit()
    {
        Pager.Commit();
        FreeList.EndTransaction();
    }

    public void EndLoad(bool compact)
    {
        if (compact)
        {
            // VACUUM copies each tree to a new file, in key order.
            FreeList.Reset();
            _trees.ForEach(tree => tree.Repack());
        }

        FreeList.EndTransaction();
        Pager.EndLoad();
    }

    public void CheckPages() =>
        Invariant.Require(
            1 + _trees.Sum(tree => tree.CountPages()) + FreeList.Count == Pager.File.Length,
            "every page is the header, in a tree or free"
        );
}
