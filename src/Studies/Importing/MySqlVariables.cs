using System.Text.RegularExpressions;
using IndexSim.Studies.Options;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Importing;

/// <summary>Reads a MySQL or MariaDB server's variables from its lines, as the server itself does.</summary>
internal static partial class MySqlVariables
{
    public static bool IsForServer(string section) =>
        section is "" or ShowVariables.Section or PersistedVariables.Section || ServerSection().IsMatch(section);

    /// <summary>The variable that a line sets, without a prefix such as "loose-" or "skip-".</summary>
    public static string NameOf(ConfigLine line) => Prefixed(line).Groups["name"].Value;

    public static bool IsOff(string? value) => value?.ToUpperInvariant() is "0" or "OFF" or "FALSE";

    public static OrderedDictionary<string, Node> Read(Server server, MySqlFlavour flavour, ImportReport report)
    {
        if (server.Lines.FirstOrDefault(line => line.Text.StartsWith('[')) is { } unclosed)
        {
            throw new InputException(unclosed.Origin, "This section's header has no \"]\".");
        }

        bool IsRead(string section) => IsForServer(section) && flavour.Reads(section);
        OrderedDictionary<string, Node> variables = [];
        foreach (ConfigLine line in server.Lines.Where(line => IsRead(line.Section)))
        {
            variables[NameOf(line)] = line.Section == ShowVariables.Section ? line.Value() : ValueOf(line, report);
        }

        DropIdleRedoCapacity(server, variables);
        IEnumerable<string> unread = server.Files.SelectMany(file => file.Sections).Where(section => !IsRead(section));
        report.Account(server.Title, [], unread.Select(section => $"[{section}]"));
        return variables;
    }

    private static Node ValueOf(ConfigLine line, ImportReport report)
    {
        bool isNegated = Prefixed(line).Groups["off"].Success;
        if (line.Rest == "")
        {
            return Node.String(isNegated ? "0" : "ON", line.Origin);
        }

        Node value = line.Rest.StartsWith('=') ? line.Value() : throw line.Malformed();
        if (isNegated)
        {
            return value with { Text = IsOff(value.Text) ? "ON" : "0" };
        }

        if (NameOf(line) == "log_bin" && (IsOff(value.Text) || Spelling.Same(value.Text, "no")))
        {
            report.Notes.Add(
                $"{line.Origin}: The value of log_bin is the name of the log's files, so \"{value.Text}\" turns the "
                    + "binary log on. To turn it off, write skip-log-bin."
            );
            return value with { Text = "ON" };
        }

        return value with
        {
            Text = EngineOptions.WithBinaryUnit(value.Text),
        };
    }

    // MySQL lists its default capacity even while the older variables are what sizes the log.
    private static void DropIdleRedoCapacity(Server server, OrderedDictionary<string, Node> variables)
    {
        const string Capacity = "innodb_redo_log_capacity";
        bool isListed = server.Lines.All(line => NameOf(line) != Capacity || line.Section == ShowVariables.Section);
        bool isDefault = variables.GetValueOrDefault(Capacity)?.Text == "104857600";
        if (isListed && isDefault && variables.GetValueOrDefault("innodb_log_file_size") is { Text: not "50331648" })
        {
            variables.Remove(Capacity);
        }
    }

    private static Match Prefixed(ConfigLine line) =>
        PrefixedName().Match(line.Name.Replace('-', '_').ToLowerInvariant());

    [GeneratedRegex(@"^((mysqld|mariadbd?)(-[0-9.]+)?|server|client-server|galera)$", RegexOptions.IgnoreCase)]
    private static partial Regex ServerSection();

    [GeneratedRegex("^(loose_)?((?<off>skip_|disable_)|enable_)?(?<name>.*)$")]
    private static partial Regex PrefixedName();
}
