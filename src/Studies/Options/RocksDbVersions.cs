using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Options;

/// <summary>How other versions of RocksDB differ from the preset's 8.5. The source is its HISTORY.md.</summary>
internal static class RocksDbVersions
{
    public const string Option = "rocksdb_version";

    /// <summary>The first version whose compactions follow a rule that the preset's do not.</summary>
    public static readonly Version MergesSmallL0 = new(9, 0);

    // What RocksDB did before the release that brought the preset's default.
    private static readonly (Version Since, string Option, string Before)[] ChangedDefaults =
    [
        (new(6, 0), "compaction_pri", "kByCompensatedSize"),
        (new(7, 8), "level_compaction_dynamic_file_size", "false"),
        (new(8, 4), "level_compaction_dynamic_level_bytes", "false"),
    ];

    public static IEnumerable<(string Option, string Value)> OtherDefaults(Version version) =>
        ChangedDefaults.Where(change => version < change.Since).Select(change => (change.Option, change.Before));

    public static void Translate(EngineOptions options)
    {
        if (options.Read(Option, Parse) is not var (major, minor))
        {
            return;
        }

        var version = new Version(major, minor);
        options.Set("mergesSmallL0", version >= MergesSmallL0, Option);

        // The options that were given win over these.
        Node stated = options[Option]!;
        (string, Node)[] defaults =
        [
            .. OtherDefaults(version).Select(one => (one.Option, Node.String(one.Value, stated.Origin))),
        ];
        options.Delegate(new RocksDbVocabulary(), defaults);
    }

    private static (int Major, int Minor) Parse(string text) =>
        Version.TryParse(text.Contains('.', StringComparison.Ordinal) ? text : $"{text}.0", out Version? version)
            ? (version.Major, version.Minor)
            : throw new FormatException("Expected a version, such as \"9.7.4\".");
}
