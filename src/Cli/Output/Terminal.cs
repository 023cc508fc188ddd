using Spectre.Console;

namespace IndexSim.Cli;

/// <summary>Results go to <paramref name="Out"/>; progress, notes and errors go to <paramref name="Error"/>.</summary>
internal sealed record Terminal(IAnsiConsole Out, IAnsiConsole Error)
{
    public const int Width = 80;

    /// <summary>Where the finished cases of a run are kept until it is over.</summary>
    public string JournalFolder { get; init; } =
        Path.Combine(
            Environment.GetFolderPath(
                Environment.SpecialFolder.LocalApplicationData,
                Environment.SpecialFolderOption.DoNotVerify
            ),
            "indexsim",
            "unfinished"
        );

    /// <summary>A console with no colour or animation, for a pipe or a file.</summary>
    public static IAnsiConsole Plain(TextWriter writer)
    {
        IAnsiConsole console = AnsiConsole.Create(
            new AnsiConsoleSettings
            {
                Out = new AnsiConsoleOutput(writer),
                Ansi = AnsiSupport.No,
                ColorSystem = ColorSystemSupport.NoColors,
                Interactive = InteractionSupport.No,
                Enrichment = new ProfileEnrichment { UseDefaultEnrichers = false },
            }
        );
        console.Profile.Width = Width;
        return console;
    }

    /// <summary>
    /// Users' text with nothing in it that a terminal would obey: no control characters, and none that reverse the rest
    /// of a line.
    /// </summary>
    public static string Harmless(string text) =>
        string.Concat(
            text.Select(letter =>
                char.IsControl(letter) || letter is (>= '\u2028' and <= '\u202E') or (>= '\u2066' and <= '\u2069')
                    ? ' '
                    : letter
            )
        );

    /// <summary>A remark on the results, wrapped to the width of their tables.</summary>
    public void Warn(string message)
    {
        foreach ((int i, string line) in Wrap(message.Split(' '), Width - "note: ".Length).Index())
        {
            Note((i == 0 ? "note: " : "      ") + line);
        }
    }

    /// <summary>Joins pieces with spaces into as few lines as will hold them, without breaking any.</summary>
    public static List<string> Wrap(IEnumerable<string> pieces, int width) =>
        pieces.Aggregate<string, List<string>>([], (lines, piece) =>
            lines is [.., var last] && last.Length + piece.Length < width
                ? [.. lines[..^1], $"{last} {piece}"]
                : [.. lines, piece]
        );

    /// <summary>One unwrapped line, so that tools can match a file name and line number in it.</summary>
    public void Note(string message) => Error.Profile.Out.Writer.WriteLine(Harmless(message));
}
