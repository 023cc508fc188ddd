namespace IndexSim.Models.BTrees;

/// <summary>Something that keeps old versions until the <see cref="UndoLog"/> says that nobody needs them.</summary>
internal interface IPurgeable
{
    void Purge(long key);

    /// <summary>Reads a row, to see that none of its versions needs a secondary entry.</summary>
    void ReadRow(long key) { }
}
