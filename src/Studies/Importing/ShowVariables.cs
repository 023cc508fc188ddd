using System.Text.RegularExpressions;

namespace IndexSim.Studies.Importing;

/// <summary>
/// Reads what MySQL's SHOW VARIABLES prints: a table with borders, columns parted by tabs, commas or spaces,
/// or the records of <c>\G</c>.
/// </summary>
internal static partial class ShowVariables
{
    /// <summary>The section of its lines, which no my.cnf can have.</summary>
    public const string Section = "[variables]";

    // Without the header, only rows parted by tabs or borders can be told from a my.cnf.
    public static bool Is(SourceFile file) =>
        (Heading().IsMatch(file.Text) && EngineVariable().IsMatch(file.Text))
        || (file.Sections.Count == 0 && EngineRow().IsMatch(file.Text));

    /// <summary>
    /// A file that has counters too may list them in the same way, but their names start with a capital.
    /// </summary>
    public static IEnumerable<ConfigLine> Lines(SourceFile file) =>
        Pairs(file).Where(line => !Counter().IsMatch(line.Name));

    /// <summary>Every name with its value, whether it is a variable or a counter of SHOW STATUS.</summary>
    public static IEnumerable<ConfigLine> Pairs(SourceFile file)
    {
        HashSet<int> ofOtherQueries =
        [
            .. from listing in file.Listings
            from line in Enumerable.Range(listing.Origin.Line, listing.Rows[^1].LastLine - listing.Origin.Line + 1)
            select line,
        ];
        string? pending = null;
        foreach (
            (string text, Origin origin) in file.RawLines().Where(line => !ofOtherQueries.Contains(line.Origin.Line))
        )
        {
            Match field = RecordField().Match(text);
            if (field.Groups["name"].Success)
            {
                pending = field.Groups["name"].Value;
                continue;
            }

            Match row = field.Success ? field : Row().Match(text);
            string? name = field.Success ? pending : row.Groups["name"].Value;
            string value = row.Groups["value"].Value.Trim();

            // An empty value is one that was never set.
            if (row.Success && value != "" && name is not null && !Heading().IsMatch(name))
            {
                yield return new ConfigLine(Section, $"{name}={value}", origin);
            }
        }
    }

    [GeneratedRegex("""^[|" \t]*Variable_name\b""", RegexOptions.IgnoreCase | RegexOptions.Multiline)]
    private static partial Regex Heading();

    [GeneratedRegex("^[A-Z][a-z]")]
    private static partial Regex Counter();

    // The output of SHOW STATUS has the same heading, but none of these.
    [GeneratedRegex(
        @"\b(innodb_(buffer_pool_size|flush_\w+|log_file_size|redo_log_capacity|doublewrite|io_capacity|page_size)"
            + @"|rocksdb_\w+_(size|options|commit|jobs)|tokudb_\w+|log_bin|sync_binlog)\b"
    )]
    private static partial Regex EngineVariable();

    [GeneratedRegex(@"^(\| *)?(innodb|rocksdb|tokudb)_\w+(\t[^=\n]*$| +\|)", RegexOptions.Multiline)]
    private static partial Regex EngineRow();

    [GeneratedRegex(@"^\s*(Variable_name: *(?<name>\S+)\s*|(Variable_)?Value:(?<value>.*))$", RegexOptions.IgnoreCase)]
    private static partial Regex RecordField();

    [GeneratedRegex(
        """^\s*(\|\s*(?<name>\w+)\s*\|(?<value>.*)\||"?(?<name>[A-Za-z]\w*)"?(\s*[,;]|\s)(?<value>.*))\s*$"""
    )]
    private static partial Regex Row();
}
