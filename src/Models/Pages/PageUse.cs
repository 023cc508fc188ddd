namespace IndexSim.Models.Pages;

internal enum PageUse
{
    Index,
    Heap,

    /// <summary>Never compressed, and not part of the database's size.</summary>
    Undo,
}
