using IndexSim.Models.Shared;

namespace IndexSim.Models.Embedded;

/// <summary>A page of a tree in a file of equal pages. It knows neither its parent nor its neighbours.</summary>
internal sealed class NumberedPage() : TreePage(capacity: 4)
{
    /// <summary>Its place in the file.</summary>
    public int Number { get; set; }

    /// <summary>What its entries take, with their keys and pointers.</summary>
    public int Bytes { get; set; }

    public List<NumberedPage> Children { get; } = [];

    public bool IsLeaf => Level == 0;

    public void Clear(int level)
    {
        Level = level;
        Count = 0;
        Bytes = 0;
        Children.Clear();
    }

    /// <summary>This page and all below it: each level from left to right, leaves first.</summary>
    public NumberedPage[][] Levels()
    {
        var levels = new NumberedPage[Level + 1][];
        levels[Level] = [this];
        for (int level = Level; level > 0; level--)
        {
            levels[level - 1] = [.. levels[level].SelectMany(page => page.Children)];
        }

        return levels;
    }
}
