using System.Text.RegularExpressions;

namespace IndexSim.Studies.Importing;

/// <summary>Turns the options that RocksDB prints at the top of its LOG into the lines of an OPTIONS file.</summary>
internal static partial class RocksDbLog
{
    private const string Universal = "compaction_options_universal";

    // The LOG prints these as lists, with a line for each level.
    private static readonly Dictionary<string, string> Lists = new()
    {
        ["compression"] = "compression_per_level",
        ["max_bytes_for_level_multiplier_addtl"] = "max_bytes_for_level_multiplier_additional",
    };

    private static readonly Dictionary<string, string> Codecs = new(StringComparer.OrdinalIgnoreCase)
    {
        ["NoCompression"] = "kNoCompression",
        ["Snappy"] = "kSnappyCompression",
        ["Zlib"] = "kZlibCompression",
        ["BZip2"] = "kBZip2Compression",
        ["LZ4"] = "kLZ4Compression",
        ["LZ4HC"] = "kLZ4HCCompression",
        ["Xpress"] = "kXpressCompression",
        ["ZSTD"] = "kZSTD",
        ["ZSTDNotFinal"] = "kZSTD",
        ["Disabled"] = "kDisableCompressionOption",
        ["DisableOption"] = "kDisableCompressionOption",
    };

    public static bool Is(SourceFile file) => AnyOption().IsMatch(file.Text);

    public static IEnumerable<ConfigLine> Lines(SourceFile file) =>
        Printed(file)
            .GroupBy(option => (option.Section, option.Name))
            .Select(same => new ConfigLine(same.Key.Section, $"{same.Key.Name}={Joined(same)}", same.Last().Origin));

    // A database that was opened twice prints its options twice, so the last of each part wins.
    private static string Joined(IEnumerable<Option> same)
    {
        Option[] parts = [.. same.GroupBy(option => option.Part).Select(repeats => repeats.Last())];
        return parts[0].Name == Universal
            ? $"{{{string.Join(';', parts.Select(part => $"{part.Part}={part.Value}"))}}}"
            : string.Join(':', parts.Select(part => part.Value));
    }

    private static IEnumerable<Option> Printed(SourceFile file)
    {
        string section = "";
        string cache = "";
        bool isAmongOptions = false;
        foreach ((string text, Origin origin) in file.RawLines())
        {
            if (VersionLine().Match(text) is { Success: true } version)
            {
                section = "";
                yield return new Option("Version", "rocksdb_version", "", version.Groups[1].Value, origin);
            }
            else if (FamilyLine().Match(text) is { Success: true } family)
            {
                section = $"CFOptions \"{family.Groups[1].Value}\"";
            }

            // The table's options are indented lines among the others. So are statistics, but those come later.
            Match line = OptionLine().Match(text);
            if (!line.Success && isAmongOptions)
            {
                line = TableLine().Match(text);
            }

            isAmongOptions = line.Success || (isAmongOptions && string.IsNullOrWhiteSpace(text));
            string name = line.Groups["name"].Value;
            cache = name.Contains("cache", StringComparison.Ordinal) ? name : cache;

            // The block cache itself is printed as an address, and its size a few lines below.
            if (line.Success && name != "block_cache")
            {
                bool isCacheSize = name == "capacity" && cache == "block_cache_options";
                yield return Translate(section, isCacheSize ? "block_cache" : name, line, origin);
            }
        }
    }

    private static Option Translate(string section, string name, Match line, Origin origin)
    {
        string value = line.Groups["value"].Value.Trim();
        string level = line.Groups["level"].Value;
        if (name is "compression" or "bottommost_compression" or "blob_compression_type")
        {
            value = Codecs.GetValueOrDefault(value, value);
        }

        if (name.StartsWith(Universal + ".", StringComparison.Ordinal))
        {
            return new Option(section, Universal, name[(Universal.Length + 1)..], value, origin);
        }

        return new Option(section, level == "" ? name : Lists.GetValueOrDefault(name, name), level, value, origin);
    }

    [GeneratedRegex(@"(^|\s)Options\.[a-z_]+: ", RegexOptions.Multiline)]
    private static partial Regex AnyOption();

    [GeneratedRegex(@"RocksDB version: (\S+)")]
    private static partial Regex VersionLine();

    [GeneratedRegex(@"Options for column family \[(.*)\]")]
    private static partial Regex FamilyLine();

    [GeneratedRegex(@"(^|\s)(Options\.|table_factory options: +)(?<name>[\w.]+)(\[(?<level>\d+)\])? *:(?<value>.*)$")]
    private static partial Regex OptionLine();

    [GeneratedRegex(@"^\s+(?<name>[a-z_0-9]+) *:(?<value>.*)$")]
    private static partial Regex TableLine();

    /// <summary><paramref name="Part"/> is a level or a member, for an option that takes several lines.</summary>
    private sealed record Option(string Section, string Name, string Part, string Value, Origin Origin);
}
