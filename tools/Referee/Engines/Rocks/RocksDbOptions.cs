using System.Runtime.InteropServices;
using IndexSim.Studies.Options;
using IndexSim.Studies.Reading;
using RocksDbSharp;

namespace IndexSim.Referee.Engines.Rocks;

/// <summary>A scenario's options, as RocksDB's own parser reads them.</summary>
internal sealed class RocksDbOptions
{
    // The first four could lead out of the case's folder. The others are not options of a database, or are the case's.
    private static readonly string[] Withheld =
    [
        "wal_dir",
        "db_log_dir",
        "db_paths",
        "cf_paths",
        "create_if_missing",
        "block_cache",
        "block_cache_size",
        "sync",
        "disableWAL",
        FamilyOptions.Key,
        "rocksdb_version",
    ];

    private readonly Node _given;
    private readonly DbOptions _bare = new();

    public RocksDbOptions(RealCase realCase)
    {
        _given = realCase.Options;

        // One plain LRU list, which every family shares, is what the preset describes.
        string cache = $"{{capacity={realCase.CacheBytes};num_shard_bits=0;high_pri_pool_ratio=0}}";
        Set(_bare, "block_cache", cache);
        Database = new DbOptions().SetCreateIfMissing();
        if (!realCase.IsTimed || realCase.CaptureFolder is not null)
        {
            // Keeping them would cost a timed case CPU time.
            Database.EnableStatistics();
        }

        SetAll(Database, _given);
    }

    public DbOptions Database { get; }

    /// <summary>The options of the family that holds an index.</summary>
    public ColumnFamilyOptions Family(Core.IndexSpec index)
    {
        Dictionary<string, Node> families = FamilyOptions.Of(_given).ToDictionary();
        Node own = families.GetValueOrDefault(index.Name) ?? families.GetValueOrDefault(index.Family) ?? _given;
        var family = new ColumnFamilyOptions();
        Parse(_bare, "", family);
        SetAll(family, own);
        return family;
    }

    private static void SetAll(OptionsHandle options, Node given)
    {
        foreach ((string name, Node value) in OptionString.Members(given).SelectMany(OptionString.Flatten))
        {
            if (!Withheld.Contains(name, StringComparer.OrdinalIgnoreCase))
            {
                Set(options, name, Text(value));
            }
        }
    }

    private static string Text(Node value) =>
        value.IsObject
            ? $"{{{string.Join(';', value.Members.Select(member => $"{member.Key}={Text(member.Value)}"))}}}"
            : value.Text;

    // A scenario writes a table's options among the others, and RocksDB wants them in a group.
    private static void Set(OptionsHandle options, string name, string value)
    {
        // A value with a semicolon in it must not pass for a second option.
        string option = value.Contains(';', StringComparison.Ordinal) ? $"{name}={{{value}}}" : $"{name}={value}";
        if (
            Parse(options, option, options) is { } refusal
            && Parse(options, $"block_based_table_factory={{{option}}}", options) is not null
        )
        {
            throw RealCase.Unsupported($"RocksDB refuses the option {name}={value}. {refusal}");
        }
    }

    // Returns RocksDB's message if it fails.
    private static string? Parse(OptionsHandle start, string text, OptionsHandle result)
    {
        nint chars = Marshal.StringToCoTaskMemUTF8(text);
        Native.Instance.rocksdb_get_options_from_string(start.Handle, chars, result.Handle, out nint error);
        Marshal.FreeCoTaskMem(chars);
        string? message = Marshal.PtrToStringUTF8(error);
        Native.Instance.rocksdb_free(error);
        return message;
    }
}
