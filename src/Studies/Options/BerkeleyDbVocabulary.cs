using IndexSim.Models;

namespace IndexSim.Studies.Options;

/// <summary>
/// The methods and flags that set up a Berkeley DB hash table. A method's <c>set_</c> may be left out.
/// </summary>
internal sealed class BerkeleyDbVocabulary : IVocabulary
{
    public void Translate(EngineOptions options)
    {
        foreach (string prefix in new[] { "", "set_" })
        {
            options.CopyAmount(prefix + "pagesize", "pageSize");
            options.CopyAmount(prefix + "cachesize", "cacheSize");
            if (options.Number(prefix + "h_ffactor") is > 0 and var rows)
            {
                options.Set("splitRows", rows, prefix + "h_ffactor");
            }

            options.NoteGaps([
                new(prefix + "h_nelem", CostlyOption.IsOn, "the table grows from one bucket", Spoiled.Tree),
            ]);
        }

        options.Copy("DB_DIRECT_DB", "directIo");
        foreach (string flag in new[] { "DB_TXN_NOSYNC", "DB_TXN_WRITE_NOSYNC" })
        {
            options.Set("sync", options.Flag(flag) is true ? SyncPolicy.None : null, flag);
        }
    }
}
