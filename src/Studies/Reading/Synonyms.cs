namespace IndexSim.Studies.Reading;

/// <summary>
/// Other words for keys, choices and types. A word is a synonym only in a place where it means nothing of its own.
/// </summary>
internal static class Synonyms
{
    /// <summary>Each row is a real name and then its synonyms. The reference lists them.</summary>
    public static readonly string[][] Table =
    [
        // Keys.
        ["engines", "engine"],
        ["devices", "device", "drive", "drives", "disk", "disks"],
        ["phases", "phase"],
        ["expect", "expectations"],
        ["data", "dataset"],
        ["host", "machine"],
        ["name", "title"],
        ["rows", "records", "recordCount", "rowCount"],
        ["keySize", "keyLength"],
        ["valueSize", "valueLength"],
        ["clients", "threads", "threadCount", "concurrency"],
        ["distribution", "requestDistribution"],
        ["get", "gets", "read", "reads", "lookup"],
        ["put", "puts", "write", "writes", "overwrite"],
        ["update", "updates"],
        ["insert", "inserts"],
        ["delete", "deletes", "remove"],
        ["scan", "scans", "range"],
        ["readModifyWrite", "rmw"],
        ["memory", "ram"],
        ["cores", "cpus", "vcpus"],
        ["cache", "cacheSize", "blockCache", "bufferPool"],
        ["operations", "ops", "operationCount"],
        ["duration", "time", "runtime"],
        ["bloomBitsPerKey", "bloomBits"],
        ["capacity", "size"],
        ["enduranceTbw", "tbw"],
        // Choices.
        ["zipfian", "zipf"],
        ["uniform", "random"],
        ["sequential", "seq", "sorted"],
        ["none", "off"],
        ["leveled", "levelled", "level", "leveling", "levelling"],
        ["tiered", "tiering"],
        ["zstd", "zstandard"],
        // Types.
        ["lsm-leveled", "lsm-levelled", "leveled", "levelled", "lsm"],
        ["lsm-tiered", "tiered"],
        ["btree-clustered", "btree", "b+tree"],
        ["postgres", "postgresql"],
        ["hdd", "disk", "hard-disk"],
        ["sata-ssd", "ssd", "sata"],
        ["nvme-ssd", "nvme"],
    ];

    private static readonly ILookup<string, string> Meanings = Table
        .SelectMany(row => row.Skip(1), (row, synonym) => (Synonym: synonym, Real: row[0]))
        .ToLookup(pair => Spelling.Plain(pair.Synonym), pair => pair.Real);

    /// <summary>The known name that a word stands for, or else the word as it is.</summary>
    public static string Resolve(string word, IEnumerable<string> known)
    {
        if (Of(word).FirstOrDefault(known.Contains) is not { } real)
        {
            return word;
        }

        bool hasOwnMeaning = known.Any(name => Spelling.Same(name, word));
        return hasOwnMeaning ? word : real;
    }

    /// <summary>Every name that a word may stand for, in one place or another.</summary>
    public static IEnumerable<string> Of(string word) => Meanings[Spelling.Plain(word)];
}
