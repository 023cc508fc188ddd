namespace IndexSim.Models.Pages;

internal enum PageUse
{
    Index,
    Heap,

    /// <summary>Never compressed, and not part of the database's size.</summary>
    Undo,

    /// <summary>The same, for pages that say where the others are.</summary>
    Map,
}
