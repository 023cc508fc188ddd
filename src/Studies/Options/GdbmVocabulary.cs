using System.Numerics;
using IndexSim.Core;
using IndexSim.Models;

namespace IndexSim.Studies.Options;

/// <summary>
/// GNU dbm's options, each by its name in <c>gdbm_open</c> or <c>gdbm_setopt</c> and by its name in gdbmtool.
/// </summary>
internal sealed class GdbmVocabulary : IVocabulary
{
    // A smaller size asks for the file system's, which is the preset's.
    private const int SmallestBlock = 512;
    private const int UsualBlock = 4 * Size.KiB;

    public void Translate(EngineOptions options)
    {
        double block = UsualBlock;
        if (options.Bytes("block_size") is >= SmallestBlock and var given)
        {
            // The library rounds the size up, to one that its first directory fills.
            block = BitOperations.RoundUpToPowerOf2((ulong)given);
            options.Set("blockSize", block, "block_size");
        }

        // The cache is counted in buckets, and 0 lets it grow as it likes.
        foreach (string name in new[] { "cache_size", "GDBM_CACHESIZE", "GDBM_SETCACHESIZE" })
        {
            if (options.Number(name) is > 0 and var buckets)
            {
                options.Set("cacheSize", buckets * block, name);
            }
        }

        foreach (string name in new[] { "sync", "GDBM_SYNC", "GDBM_SYNCMODE", "GDBM_SETSYNCMODE" })
        {
            if (options.Flag(name) is { } syncs)
            {
                options.Set("sync", syncs ? SyncPolicy.Commit : SyncPolicy.None, name);
            }
        }

        CopyEach(options, "centralFreeList", "centfree", "GDBM_CENTFREE", "GDBM_SETCENTFREE");
        CopyEach(options, "coalesceFreeSpace", "coalesce", "GDBM_COALESCEBLKS", "GDBM_SETCOALESCEBLKS");
    }

    private static void CopyEach(EngineOptions options, string setting, params string[] names)
    {
        foreach (string name in names)
        {
            options.Copy(name, setting);
        }
    }
}
