using System.Text.RegularExpressions;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Importing;

/// <summary>Reads the server's part of a my.cnf, which may set up InnoDB, MyRocks or both.</summary>
internal static partial class MySqlImport
{
    public static List<EngineImport> Engines(SourceFile file, ImportReport report)
    {
        OrderedDictionary<string, Node> options = ServerOptions(file, report);
        bool hasMyRocks = IsSetUp("rocksdb", options);
        bool hasInnoDb = IsSetUp("innodb", options) || !hasMyRocks;
        bool IsMyRocks(string name) => hasMyRocks && name.StartsWith("rocksdb_", StringComparison.Ordinal);

        var innodb = new EngineImport("innodb", file);
        string[] others = [.. options.Keys.Where(name => !IsMyRocks(name))];
        if (hasInnoDb)
        {
            innodb.SetAll(others.Select(name => (name, options[name])));
        }
        else
        {
            report.Account(file.Path, [], others);
        }

        if (
            innodb.Has("innodb_log_file_size")
            && !innodb.Has("innodb_log_files_in_group")
            && !innodb.Has("innodb_redo_log_capacity")
        )
        {
            report.Notes.Add(
                $"{file.Path}: one redo file is assumed, as in MariaDB. For MySQL, add innodb_log_files_in_group."
            );
        }

        List<EngineImport> engines = hasInnoDb ? [innodb] : [];
        if (hasMyRocks)
        {
            engines.Add(
                MyRocksImport.Engine(file, options.Where(option => IsMyRocks(option.Key)).ToDictionary(), report)
            );
        }

        return engines;
    }

    [GeneratedRegex(@"^((mysqld|mariadbd?)(-[0-9.]+)?|server|client-server|galera)$", RegexOptions.IgnoreCase)]
    public static partial Regex ServerSection();

    private static bool IsSetUp(string engine, OrderedDictionary<string, Node> options)
    {
        bool isTurnedOff = IsOff(options.GetValueOrDefault(engine)?.Text);
        bool hasOptions = options.Keys.Any(name => name.StartsWith(engine, StringComparison.Ordinal));
        bool isDefault = Spelling.Same(options.GetValueOrDefault("default_storage_engine")?.Text ?? "", engine);
        return !isTurnedOff && (hasOptions || isDefault);
    }

    private static bool IsOff(string? value) => value?.ToUpperInvariant() is "0" or "OFF" or "FALSE";

    private static OrderedDictionary<string, Node> ServerOptions(SourceFile file, ImportReport report)
    {
        OrderedDictionary<string, Node> options = [];
        foreach (ConfigLine line in file.Lines())
        {
            if (line.Name.StartsWith("!include", StringComparison.Ordinal))
            {
                report.Notes.Add(
                    $"{line.Origin}: \"{line.Text}\" is not followed. "
                        + "To import its settings, paste them in at this line."
                );
            }
            else if (line.Section == "" || ServerSection().IsMatch(line.Section))
            {
                (string name, Node value) = Option(line);
                options[name] = value;
            }
        }

        report.Account(
            file.Path,
            [],
            file.Sections.Where(section => !ServerSection().IsMatch(section)).Select(section => $"[{section}]")
        );
        return options;
    }

    private static (string Name, Node Value) Option(ConfigLine line)
    {
        Match name = PrefixedName().Match(line.Name.Replace('-', '_').ToLowerInvariant());
        if (line.Rest == "")
        {
            return (name.Groups["name"].Value, Node.String(name.Groups["off"].Success ? "0" : "ON", line.Origin));
        }

        // The server reads only a suffix's first letter, so its GB is binary.
        Node value = line.Rest.StartsWith('=') ? line.Value() : throw line.Malformed();
        string text = TwoLetterSize().Replace(value.Text, "$1");
        if (name.Groups["off"].Success)
        {
            text = IsOff(text) ? "ON" : "0";
        }

        return (name.Groups["name"].Value, value with { Text = text });
    }

    [GeneratedRegex("^(loose_)?((?<off>skip_|disable_)|enable_)?(?<name>.*)$")]
    private static partial Regex PrefixedName();

    [GeneratedRegex("^([0-9]+[KMGT])B$", RegexOptions.IgnoreCase)]
    private static partial Regex TwoLetterSize();
}
