using System.Text.RegularExpressions;
using IndexSim.Studies.Options;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Importing;

/// <summary>
/// Reads a RocksDB OPTIONS file or LOG: the database's options, and those of one column family and its tables.
/// </summary>
internal static partial class RocksDbImport
{
    // What RocksDB did before the release that brought the preset's default. The source is its HISTORY.md.
    private static readonly (Version Since, string Option, string Before)[] ChangedDefaults =
    [
        (new(6, 0), "compaction_pri", "kByCompensatedSize"),
        (new(7, 8), "level_compaction_dynamic_file_size", "false"),
        (new(8, 4), "level_compaction_dynamic_level_bytes", "false"),
    ];

    public static EngineImport Engine(Server server, ImportReport report)
    {
        string family = ChooseFamily(server, report);
        var engine = new EngineImport("rocksdb", server);
        bool IsImported(ConfigLine line) => line.Section != "Version" && (FamilyOf(line.Section) ?? family) == family;
        foreach (ConfigLine line in server.Lines.Where(IsImported))
        {
            Node value = line.Rest.StartsWith('=') ? line.Value() : throw line.Malformed();
            engine.SetAll(OptionString.Flatten((line.Name, value)));
        }

        ApplyVersion(server, engine, report);
        if (!engine.Has("block_cache") && !engine.Has("block_cache_size"))
        {
            report.Needed.Add($"host.cache: {server.Title} does not record the size of the block cache.");
        }

        return engine;
    }

    private static string ChooseFamily(Server server, ImportReport report)
    {
        IEnumerable<string> sections = server.Main.Sections.Concat(server.Lines.Select(line => line.Section));
        string[] families = [.. sections.Distinct().Select(FamilyOf).OfType<string>().Distinct()];
        string family = families.Contains("default") ? "default" : families.FirstOrDefault("default");
        if (families.Length > 1 || family != "default")
        {
            report.Notes.Add(
                $"{server.Title}: Of the column families ({string.Join(", ", families)}), "
                    + $"only \"{family}\" is imported."
            );
        }

        return family;
    }

    private static void ApplyVersion(Server server, EngineImport engine, ImportReport report)
    {
        string? stated = server.Lines.LastOrDefault(line => line.Name == "rocksdb_version")?.Value().Text;
        if (!Version.TryParse(stated, out Version? version))
        {
            report.Notes.Add($"{server.Title}: No version is stated, so omitted options have RocksDB 8.5's defaults.");
            return;
        }

        string[] older = engine.SetDefaults(
            ChangedDefaults.Where(change => version < change.Since).Select(change => (change.Option, change.Before))
        );
        string except = older.Length > 0 ? $", except for that version's {string.Join(" and ", older)}" : "";
        report.Notes.Add($"{server.Title}: This is RocksDB {version}. Omitted options have 8.5's defaults{except}.");
    }

    private static string? FamilyOf(string section) =>
        FamilySection().Match(section) is { Success: true } match ? match.Groups[1].Value.Trim('"', '\'') : null;

    [GeneratedRegex(@"^(?:CFOptions|TableOptions\S*)\s+(.+)$", RegexOptions.IgnoreCase)]
    private static partial Regex FamilySection();
}
