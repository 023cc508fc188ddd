namespace IndexSim.Core;

/// <summary>A small structure just after something happened to it, for a person who is watching step by step.</summary>
public sealed record Picture(string Event, IReadOnlyList<PictureRow> Rows)
{
    /// <summary>If the rows show only the part that changed, all of the structure, for where there is room.</summary>
    public IReadOnlyList<PictureRow> Whole { get; init; } = [];
}

/// <summary>One place at which a get looked, as a box of the index's picture, and what it learnt there.</summary>
public sealed record Visit(Index Row, int Box, string Outcome);

/// <summary>
/// One level, as its pages, files or blocks from left to right, each with the names of what it holds.
/// </summary>
public sealed record PictureRow(string Label, IReadOnlyList<IReadOnlyList<string>> Boxes)
{
    /// <summary>Stands for something that takes space but is no longer live.</summary>
    public const string Dead = ".";

    /// <summary>A key by its row's place in key order. A tombstone has a ~ before it.</summary>
    public static string Name(long key, Entry entry = default)
    {
        string mark = entry.IsTombstone ? "~" : "";
        long slot = Key.SlotOf(key);
        string withinSlot = key == Key.At(slot) ? "" : $".{(uint)key}";
        return mark + slot + withinSlot;
    }
}
