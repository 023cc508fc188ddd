using IndexSim.Models.Miniatures;

namespace IndexSim.Models.Sqlite.Journals;

/// <summary>Takes a transaction's pages to storage, in such a way that a crash keeps all of them or none.</summary>
internal interface IJournal
{
    /// <summary>How many there have been, with the share of the next that is due. Null if there are none.</summary>
    double? Checkpoints => null;

    /// <summary>Called when a clean page becomes dirty. Returns whether it can be spilled only after a sync.</summary>
    bool BeforeChange(RealPage page, bool hasOldContents) => false;

    /// <summary>Lets all pages that have been changed so far be spilled.</summary>
    void PrepareSpills() { }

    /// <summary>Reads a page and returns true, if the database does not have its newest version.</summary>
    bool TryRead(RealPage page) => false;

    /// <summary>Writes a dirty page before its transaction has ended.</summary>
    void Spill(RealPage page);

    /// <summary>Takes a dirty page of the transaction that is committing.</summary>
    void Add(RealPage page);

    void Commit();
}
