using System.Globalization;
using System.Text.RegularExpressions;

namespace IndexSim.Studies.Importing;

/// <summary>A file to import, and the line syntax that the configuration formats share.</summary>
internal sealed partial class SourceFile
{
    private readonly List<ConfigLine> _lines = [];
    private readonly List<string> _sections = [];

    public SourceFile(string path, string text)
    {
        Path = path;
        Text = text.ReplaceLineEndings("\n");
        Folder = System.IO.Path.GetDirectoryName(System.IO.Path.GetFullPath(path)) ?? "";
        Parse();
        Kind = ImportKinds.Find(this);
        IsWrittenByServer = PostgresImport.IsAutoFile(this) || PersistedVariables.Is(this) || ShowVariables.Is(this);
    }

    public string Path { get; }

    /// <summary>Every line ends in "\n".</summary>
    public string Text { get; }

    public string Name => System.IO.Path.GetFileName(Path);

    public string Folder { get; }

    /// <summary>Null if the file does not show what it is.</summary>
    public ImportKind? Kind { get; }

    /// <summary>Whether it holds what was set on a running SQL server, which wins over its other files.</summary>
    public bool IsWrittenByServer { get; }

    /// <summary>The number in a name such as OPTIONS-000007, which RocksDB raises each time it writes one.</summary>
    public long? OptionsNumber =>
        NumberedOptions().Match(Name) is { Success: true } match
            ? long.Parse(match.Groups[1].Value, CultureInfo.InvariantCulture)
            : null;

    public IReadOnlyList<string> Sections => _sections;

    public IReadOnlyList<ConfigLine> Lines() => _lines;

    /// <summary>Every line as it was written, for the formats that have no comments or sections.</summary>
    public IEnumerable<(string Text, Origin Origin)> RawLines() =>
        Text.Split('\n').Select((line, index) => (line, new Origin(Path, index + 1)));

    private void Parse()
    {
        foreach ((string raw, Origin origin) in RawLines())
        {
            string text = BeforeComment().Match(raw).Value.Trim();
            if (Header().Match(text) is { Success: true } header)
            {
                _sections.Add(header.Groups[1].Value.Trim());
            }
            else if (text is not ("" or [';', ..]))
            {
                _lines.Add(new ConfigLine(_sections.LastOrDefault(""), text, origin));
            }
        }
    }

    // A # inside quotes starts no comment.
    [GeneratedRegex("""^(?>"[^"]*"|'[^']*'|[^#])*""")]
    private static partial Regex BeforeComment();

    // MySQL passes over whatever follows the bracket.
    [GeneratedRegex("""^\[((?>"[^"]*"|[^\]])*)\]""")]
    private static partial Regex Header();

    [GeneratedRegex("^OPTIONS-([0-9]{6,18})$")]
    private static partial Regex NumberedOptions();
}
