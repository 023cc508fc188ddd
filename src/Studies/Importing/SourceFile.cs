using System.Globalization;
using System.Text.RegularExpressions;
using IndexSim.Studies.Monitoring;
using IndexSim.Studies.Monitoring.Listings;
using IndexSim.Studies.Monitoring.Postgres;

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
        Listings = ListingReader.Read(this);
        CountersOf = ServerCapture.KindOfCounters(this);
        Kind = ImportKinds.Find(this);
        IsListed = ShowVariables.Is(this) || PostgresSettings.IsIn(this);
        IsWrittenByServer = IsListed || PostgresImport.IsAutoFile(this) || PersistedVariables.Is(this);
    }

    public string Path { get; }

    /// <summary>Every line ends in "\n".</summary>
    public string Text { get; }

    public string Name => System.IO.Path.GetFileName(Path);

    public string Folder { get; }

    /// <summary>The kind of its settings, or null if it has none or does not show whose they are.</summary>
    public ImportKind? Kind { get; }

    /// <summary>The engine whose counters or sizes it holds, if it is monitoring output.</summary>
    public ImportKind? CountersOf { get; }

    /// <summary>The results of queries in it, other than lists of variables and their values.</summary>
    public IReadOnlyList<Listing> Listings { get; }

    /// <summary>Whether it lists the settings that are in force on an SQL server.</summary>
    public bool IsListed { get; }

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
