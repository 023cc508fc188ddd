using IndexSim.Models;
using IndexSim.Studies.Options.Files;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Options;

/// <summary>
/// MyRocks's server variables. Most are RocksDB's options with a prefix, or among those of the column families.
/// </summary>
internal class MyRocksVocabulary : IVocabulary
{
    public const string Defaults = "rocksdb_default_cf_options";
    public const string FamilyOverrides = "rocksdb_override_cf_options";
    public const string FlushLog = "rocksdb_flush_log_at_trx_commit";
    public const string BulkLoad = "rocksdb_bulk_load";
    public const string DisableWal = "rocksdb_write_disable_wal";

    public const string DefaultFamily = "default";

    private const string Prefix = "rocksdb_";

    // The default of rocksdb_default_cf_options in Percona's myrocks-server-variables.md.
    private const string PerconaDefaults =
        "block_based_table_factory={cache_index_and_filter_blocks=1;filter_policy=bloomfilter:10:false;"
        + "whole_key_filtering=1};level_compaction_dynamic_level_bytes=true;optimize_filters_for_hits=true;"
        + "compaction_pri=kMinOverlappingRatio;compression=kLZ4Compression;bottommost_compression=kLZ4Compression";

    public bool IsForMySql => true;

    public IOptionsFile File => new MyRocksFile(IsPercona ? PerconaDefaults : "");

    /// <summary>Whether the server is Percona's, which has other defaults than MariaDB.</summary>
    protected virtual bool IsPercona => false;

    /// <summary>
    /// Percona's filters come from the default value of <see cref="Defaults"/>, so any other value takes them away.
    /// </summary>
    public static (string Name, Node Value)[] WithoutPerconaFilters(Node? defaults) =>
        defaults is null
            ? []
            :
            [
                ("filter_policy", Node.String("nullptr", defaults.Origin)),
                ("optimize_filters_for_hits", Node.String("false", defaults.Origin)),
            ];

    public static string Unprefixed(string name) =>
        name.StartsWith(Prefix, StringComparison.OrdinalIgnoreCase) ? name[Prefix.Length..] : name;

    /// <summary>The options of a column family, the last of a name winning. They win over the variables.</summary>
    public static IEnumerable<(string Name, Node Value)> OfFamily(string name, Node? defaults, Node? overrides) =>
        Overridden(overrides)
            .Where(family => family.Name == name)
            .Select(family => family.Value)
            .Prepend(defaults)
            .OfType<Node>()
            .SelectMany(OptionString.Members)
            .SelectMany(OptionString.Flatten);

    /// <summary>The families other than the default one that have options of their own.</summary>
    public static IEnumerable<string> OtherFamilies(Node? overrides) =>
        Overridden(overrides).Select(family => family.Name).Where(name => name != DefaultFamily).Distinct();

    public IEnumerable<(string Name, Node Options)> Families(Node options)
    {
        // A family is translated as the default family of an engine that has no other.
        Node? overrides = options[FamilyOverrides];
        Node AsDefault(string name)
        {
            Node own = Node.EmptyObject(overrides!.Origin) with { Members = [.. OfFamily(name, null, overrides)] };
            return options.With(FamilyOverrides, Node.EmptyObject(own.Origin).With(DefaultFamily, own));
        }

        return [.. OtherFamilies(overrides).Select(name => (name, AsDefault(name))), .. FamilyOptions.Of(options)];
    }

    public void Translate(EngineOptions options)
    {
        BinlogVocabulary.Translate(options, isOnByDefault: IsPercona);
        options.Set(
            "sync",
            options.Choice(FlushLog, ("0", SyncPolicy.Interval), ("1", SyncPolicy.Commit), ("2", SyncPolicy.Interval)),
            FlushLog
        );
        options.Set("wal", !options.Flag(DisableWal), DisableWal);
        options.Set("uniqueChecks", options.Flag("unique_checks"), "unique_checks");
        if (options.Flag(BulkLoad) is true)
        {
            options.Set("uniqueChecks", false, BulkLoad);
            options.NoteGap(
                BulkLoad,
                "unique checks are off, but rows still pass through the log, the memtable and compaction",
                Spoiled.Writes
            );
        }

        (string Name, Node Value)[] family = [.. OfFamily(DefaultFamily, options[Defaults], options[FamilyOverrides])];

        // A server's variable loses to a family's option. A name with no prefix comes from no server, but from someone
        // who means it for every family, as with --set.
        ILookup<bool, (string Name, Node Value)> isVariable = options
            .Ignored.ToList()
            .ToLookup(name => Unprefixed(name) != name, name => (Unprefixed(name), options[name]!));
        options.Delegate(
            new RocksDbVocabulary(),
            [
                .. WithoutPerconaFilters(IsPercona ? options[Defaults] : null),
                .. isVariable[true],
                .. family,
                .. isVariable[false],
            ]
        );
    }

    private static IReadOnlyList<(string Name, Node Value)> Overridden(Node? overrides) =>
        overrides is null ? [] : OptionString.Members(overrides);
}
