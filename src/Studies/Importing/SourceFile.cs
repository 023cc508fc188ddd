using System.Text.RegularExpressions;

namespace IndexSim.Studies.Importing;

/// <summary>A file to import, and the line syntax that the configuration formats share.</summary>
internal sealed partial record SourceFile(string Path, string Text)
{
    public string Name => System.IO.Path.GetFileName(Path);

    public IEnumerable<string> Sections => Meaningful().Select(line => Header(line.Text)).OfType<string>();

    public IEnumerable<ConfigLine> Lines()
    {
        string section = "";
        foreach ((string text, Origin origin) in Meaningful())
        {
            if (Header(text) is { } header)
            {
                section = header;
            }
            else
            {
                yield return new ConfigLine(section, text, origin);
            }
        }
    }

    private static string? Header(string text) => text is ['[', .., ']'] ? text[1..^1].Trim() : null;

    private IEnumerable<(string Text, Origin Origin)> Meaningful() =>
        Text.ReplaceLineEndings("\n")
            .Split('\n')
            .Select(
                (line, index) => (Text: BeforeComment().Match(line).Value.Trim(), Origin: new Origin(Path, index + 1))
            )
            .Where(line => line.Text is not ("" or [';', ..]));

    // A # inside quotes starts no comment.
    [GeneratedRegex("""^(?>"[^"]*"|'[^']*'|[^#])*""")]
    private static partial Regex BeforeComment();
}
