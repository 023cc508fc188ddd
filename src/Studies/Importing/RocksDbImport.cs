using System.Text.RegularExpressions;
using IndexSim.Studies.Options;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Importing;

/// <summary>
/// Reads a RocksDB OPTIONS file or LOG: the database's options, and those of each column family.
/// </summary>
internal static partial class RocksDbImport
{
    public static EngineImport Engine(Server server, ImportReport report)
    {
        var engine = new EngineImport("rocksdb", server);
        string[] families = Families(server);
        IEnumerable<(string, Node)> OptionsOf(string? family) =>
            from line in server.Lines
            where line.Section != "Version" && FamilyOf(line.Section) == family
            let value = line.Rest.StartsWith('=') ? line.Value() : throw line.Malformed()
            from option in OptionString.Flatten((line.Name, value))
            select option;

        engine.SetAll(OptionsOf(null));
        foreach (string other in families.Skip(1))
        {
            engine.AddFamily(other, OptionsOf(other));
        }

        engine.SetAll(families.Take(1).SelectMany(OptionsOf));
        ApplyVersion(server, engine, report);
        if (!engine.Has("block_cache") && !engine.Has("block_cache_size"))
        {
            report.Needed.Add($"host.cache: {server.Title} does not record the size of the block cache.");
        }

        return engine;
    }

    // The first is the one whose options become the engine's own.
    private static string[] Families(Server server)
    {
        IEnumerable<string> sections = server.Main.Sections.Concat(server.Lines.Select(line => line.Section));
        return [.. sections.Select(FamilyOf).OfType<string>().Distinct().OrderBy(name => name != "default")];
    }

    private static void ApplyVersion(Server server, EngineImport engine, ImportReport report)
    {
        string? stated = server.Lines.LastOrDefault(line => line.Name == RocksDbVersions.Option)?.Value().Text;
        if (!Version.TryParse(stated, out Version? version))
        {
            report.Notes.Add($"{server.Title}: No version is stated, so omitted options have RocksDB 8.5's defaults.");
            return;
        }

        if (version >= RocksDbVersions.MergesSmallL0)
        {
            engine.SetDefaults([(RocksDbVersions.Option, stated)]);
        }

        string[] older = engine.SetDefaults(RocksDbVersions.OtherDefaults(version));
        string except = older.Length > 0 ? $", except for that version's {string.Join(" and ", older)}" : "";
        report.Notes.Add($"{server.Title}: This is RocksDB {version}. Omitted options have 8.5's defaults{except}.");
    }

    private static string? FamilyOf(string section) =>
        FamilySection().Match(section) is { Success: true } match ? match.Groups[1].Value.Trim('"', '\'') : null;

    [GeneratedRegex(@"^(?:CFOptions|TableOptions\S*)\s+(.+)$", RegexOptions.IgnoreCase)]
    private static partial Regex FamilySection();
}
