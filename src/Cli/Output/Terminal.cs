using IndexSim.Reports.Documents;
using Spectre.Console;

namespace IndexSim.Cli.Output;

/// <summary>Results go to <paramref name="Out"/>; progress, notes and errors go to <paramref name="Error"/>.</summary>
internal sealed record Terminal(IAnsiConsole Out, IAnsiConsole Error)
{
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

    /// <summary>The process's own standard output and standard error.</summary>
    public static Terminal OfConsole()
    {
        static IAnsiConsole Open(TextWriter writer, bool isRedirected) =>
            isRedirected
                ? Plain(writer)
                : AnsiConsole.Create(new AnsiConsoleSettings { Out = new AnsiConsoleOutput(writer) });

        return new(Open(Console.Out, Console.IsOutputRedirected), Open(Console.Error, Console.IsErrorRedirected));
    }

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
        console.Profile.Width = PlainText.Width;
        return console;
    }

    /// <summary>A remark on the results, wrapped to the width of their tables.</summary>
    public void Warn(string message)
    {
        const string Prefix = "note: ";
        IReadOnlyList<string> lines = PlainText.Wrap(message.Split(' '), PlainText.Width - Prefix.Length);
        foreach ((int i, string line) in lines.Index())
        {
            Note((i == 0 ? Prefix : new string(' ', Prefix.Length)) + line);
        }
    }

    /// <summary>One unwrapped line, so that tools can match a file name and line number in it.</summary>
    public void Note(string message) => Error.Profile.Out.Writer.WriteLine(PlainText.Sanitise(message));
}
