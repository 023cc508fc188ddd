namespace IndexSim.Models.Embedded;

/// <summary>A cursor: the page on each level of a tree, and the place in it. Leaves are level 0.</summary>
/// <param name="read">Brings a page into the cache, by its number.</param>
internal sealed class TreePath(Action<int> read)
{
    // Every inner page has two children or more, so no tree that fits in memory is as tall.
    private const int MostLevels = 40;

    /// <summary>The level of the root.</summary>
    public int Top { get; set; }

    /// <summary>The lowest level that it has reached on its way down.</summary>
    public int Bottom { get; private set; }

    public NumberedPage[] Pages { get; } = new NumberedPage[MostLevels];

    /// <summary>In a leaf, the place of an entry. In an inner page, that of the child on the path.</summary>
    public int[] Places { get; } = new int[MostLevels];

    public NumberedPage Leaf => Pages[0];

    public bool IsPastLeaf => Places[0] >= Leaf.Count;

    /// <summary>Reads a page, and puts the cursor at its start.</summary>
    public void Enter(NumberedPage page)
    {
        Bottom = page.Level + 1;
        read(page.Number);
        Bottom = page.Level;
        Pages[page.Level] = page;
        Places[page.Level] = 0;
    }

    /// <summary>Reads the child that the cursor points to on a level.</summary>
    public void EnterChild(int level) => Enter(Pages[level].Children[Places[level]]);

    /// <summary>The level on which the paths to this leaf and to the next one part; null at the last leaf.</summary>
    public int? Fork()
    {
        for (int level = 1; level <= Top; level++)
        {
            if (Places[level] + 1 < Pages[level].Children.Count)
            {
                return level;
            }
        }

        return null;
    }

    public void EnterNextLeaf(int fork)
    {
        Places[fork]++;
        for (int level = fork; level > 0; level--)
        {
            EnterChild(level);
        }
    }
}
