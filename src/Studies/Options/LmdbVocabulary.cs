using IndexSim.Models;
using static IndexSim.Studies.Options.CostlyOption;

namespace IndexSim.Studies.Options;

/// <summary>
/// The flags of LMDB's mdb_env_open, mdb_dbi_open and mdb_put, each as true or false, and the sizes that its
/// mdb_env_set functions take.
/// </summary>
internal sealed class LmdbVocabulary : IVocabulary
{
    private const string Pairs = "an index has a key for each row, made of the field and the row's key";

    private static readonly CostlyOption[] Gaps =
    [
        new("MDB_DUPSORT", IsOn, Pairs, Spoiled.Tree),
        new("MDB_DUPFIXED", IsOn, Pairs, Spoiled.Tree),
        new("MDB_WRITEMAP", IsOn, "pages are written by system calls", Spoiled.Cpu),
    ];

    public void Translate(EngineOptions options)
    {
        options.NoteGaps(Gaps);
        options.CopyAmount("page_size", "pageSize");
        options.Set("append", options.Flag("MDB_APPEND"), "MDB_APPEND");
        options.Set("syncMeta", !options.Flag("MDB_NOMETASYNC"), "MDB_NOMETASYNC");
        if (options.Number("maxdbs") is { } most)
        {
            options.Set("namedDatabases", most > 0, "maxdbs");
        }

        if (options.Flag("MDB_NOSYNC") is { } skipsSyncs)
        {
            options.Set("sync", skipsSyncs ? SyncPolicy.None : SyncPolicy.Commit, "MDB_NOSYNC");
        }

        if (options.Flag("MDB_NORDAHEAD") is false)
        {
            options.NoteGap("MDB_NORDAHEAD", "a miss reads one page, and none around it", Spoiled.Reads);
        }

        // This starts the writes of a mapping that is written to, and does not wait for them.
        if (options.Flag("MDB_MAPASYNC") is true && options.Flag("MDB_WRITEMAP") is true)
        {
            options.Set("sync", SyncPolicy.None, "MDB_MAPASYNC");
        }
    }
}
