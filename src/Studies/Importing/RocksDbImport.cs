using System.Text.RegularExpressions;
using IndexSim.Studies.Options;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Importing;

/// <summary>
/// Reads a RocksDB OPTIONS file: the database's options, and those of one column family and its tables.
/// </summary>
internal static partial class RocksDbImport
{
    public static EngineImport Engine(SourceFile file, ImportReport report)
    {
        string[] families = [.. file.Sections.Select(FamilyOf).OfType<string>().Distinct()];
        string family = families.Contains("default") ? "default" : families.FirstOrDefault("default");
        if (families.Length > 1 || family != "default")
        {
            report.Notes.Add(
                $"{file.Path}: of the column families ({string.Join(", ", families)}), only \"{family}\" is imported."
            );
        }

        var engine = new EngineImport("rocksdb", file);
        bool IsImported(ConfigLine line) => line.Section != "Version" && (FamilyOf(line.Section) ?? family) == family;
        foreach (ConfigLine line in file.Lines().Where(IsImported))
        {
            Node value = line.Rest.StartsWith('=') ? line.Value() : throw line.Malformed();
            engine.SetAll(OptionString.Flatten((line.Name, value)));
        }

        return engine;
    }

    private static string? FamilyOf(string section) =>
        FamilySection().Match(section) is { Success: true } match ? match.Groups[1].Value.Trim('"', '\'') : null;

    [GeneratedRegex(@"^(?:CFOptions|TableOptions\S*)\s+(.+)$", RegexOptions.IgnoreCase)]
    private static partial Regex FamilySection();
}
