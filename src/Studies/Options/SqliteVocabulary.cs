using IndexSim.Core;
using IndexSim.Models;
using IndexSim.Models.Sqlite;
using IndexSim.Studies.Settings;
using static IndexSim.Studies.Options.CostlyOption;

namespace IndexSim.Studies.Options;

/// <summary>SQLite's pragmas, as of 3.40, and <c>without_rowid</c> for that clause of CREATE TABLE.</summary>
internal sealed class SqliteVocabulary : IVocabulary
{
    private const int DefaultPageSize = 4 * Size.KiB;

    // What SQLite counts beside each page when it divides a size into pages: a MemPage, on a 64-bit machine.
    private const int CachedPageOverhead = 136;

    private static readonly CostlyOption[] Gaps =
    [
        new("auto_vacuum", IsOn, "free pages stay in the file, and no map of parents is kept", Spoiled.Tree),
        new("mmap_size", IsOn, "every page is read through the cache", Spoiled.Reads),
        new("cache_spill", IsNot("1", "on", "true", "yes"), "dirty pages spill as the cache fills", Spoiled.Writes),
        new("fullfsync", IsOn, "a sync is one flush of the device", Spoiled.Speed),
    ];

    private enum Synchronous
    {
        Off,
        Normal,
        Full,
        Extra,
    }

    public void Translate(EngineOptions options)
    {
        options.NoteGaps(Gaps);
        options.CopyAmount("page_size", "pageSize");
        options.Set("withoutRowid", options.Flag("without_rowid"), "without_rowid");
        TranslateCache(options);
        TranslateJournal(options);
        TranslateSyncs(options);

        // Zero or less turns checkpoints off.
        if (options.Number("wal_autocheckpoint") is { } pages)
        {
            options.Set("checkpointPages", Math.Max(0, pages), "wal_autocheckpoint");
        }

        // FAST zeroes only pages that are written anyway.
        bool? zeroes = options.Read("secure_delete", text => IsNot("fast", "2")(text) && ValueReader.ReadFlag(text));
        options.Set("secureDelete", zeroes, "secure_delete");
        bool? isExclusive = options.Choice("locking_mode", ("NORMAL", false), ("EXCLUSIVE", true));
        options.Set("exclusiveLock", isExclusive, "locking_mode");
    }

    // A positive size counts pages, and a negative one KiB.
    private static void TranslateCache(EngineOptions options)
    {
        if (options.Number("cache_size") is not { } size)
        {
            return;
        }

        double pageSize = options.Bytes("page_size") ?? DefaultPageSize;
        double pages = size >= 0 ? size : Math.Floor(-size * Size.KiB / (pageSize + CachedPageOverhead));
        options.Set("cacheSize", pages * pageSize, "cache_size");
    }

    private static void TranslateJournal(EngineOptions options)
    {
        (bool IsKept, JournalMode Mode)? journal = options.Choice(
            "journal_mode",
            ("DELETE", (true, JournalMode.Delete)),
            ("TRUNCATE", (true, JournalMode.Truncate)),
            ("PERSIST", (true, JournalMode.Persist)),
            ("WAL", (true, JournalMode.Wal)),
            ("MEMORY", (true, JournalMode.Memory)),
            ("OFF", (false, JournalMode.Delete))
        );
        options.Set("wal", journal?.IsKept, "journal_mode");
        options.Set("journal", journal?.Mode, "journal_mode");
    }

    private static void TranslateSyncs(EngineOptions options)
    {
        (string, Synchronous)[] levels =
        [
            .. Enum.GetValues<Synchronous>().Select(one => ($"{one}".ToUpperInvariant(), one)),
        ];
        if (options.Enumeration("synchronous", levels) is not { } level)
        {
            return;
        }

        options.Set("sync", level >= Synchronous.Full ? SyncPolicy.Commit : SyncPolicy.None, "synchronous");
        options.Set("syncInOrder", level >= Synchronous.Normal, "synchronous");
        if (level == Synchronous.Extra)
        {
            options.NoteGap("synchronous", "no directory is synced, so it acts as FULL", Spoiled.Speed);
        }
    }
}
