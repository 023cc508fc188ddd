using IndexSim.Core.Workloads;
using IndexSim.Reports.Documents;
using IndexSim.Studies;

namespace IndexSim.Cli.Output;

/// <summary>
/// Standard output, or a file that is replaced in one step once its new text is complete. A path that cannot be written
/// is found out when this is made, before a long run. It never writes over a file that the command has read.
/// </summary>
internal sealed class Destination
{
    private readonly Terminal _terminal;
    private readonly string? _path;
    private readonly Draft? _draft;

    public Destination(Terminal terminal, string? path)
    {
        _terminal = terminal;
        _path = path;
        if (path is null)
        {
            return;
        }

        if (Directory.Exists(path) || Path.GetFileName(path).Length == 0)
        {
            throw new InputException(new Origin(path), "The output has to be a file, and this is a folder.");
        }

        RefuseInput(path);
        string target = RealPath.Of(path);

        // Something that exists but is empty may be a device or a pipe, which must be written to and not replaced.
        bool isInPlace =
            Path.GetDirectoryName(Path.GetFullPath(path)) is "/dev" or "/dev/fd"
            || new FileInfo(target) is { Exists: true, Length: 0 };
        if (isInPlace)
        {
            Guard(() => File.AppendAllText(path, ""));
            return;
        }

        _draft = new Draft(target);
        Guard(() => _draft.RemoveStale(IsInput));
        Guard(_draft.Try);
    }

    public void Write(string text)
    {
        if (_path is null)
        {
            Guard(() => _terminal.Out.Profile.Out.Writer.Write(text));
            return;
        }

        // The command may have read more files since this was made.
        RefuseInput(_path);
        Guard(_draft is null ? () => File.WriteAllText(_path, text) : () => _draft.Replace(text));
    }

    public void Write(Document document, OutputFormat format)
    {
        if (format == OutputFormat.Table && _path is null)
        {
            Guard(() => TextRenderer.Write(document, _terminal.Out));
            return;
        }

        string text = format switch
        {
            OutputFormat.Json => document.ToJson(),
            OutputFormat.Csv => document.ToCsv(),
            OutputFormat.Markdown => document.ToMarkdown(),
            OutputFormat.Html => document.ToHtml(),
            _ => TextRenderer.Render(document),
        };
        Write(text);
    }

    private static void RefuseInput(string path)
    {
        if (IsInput(path))
        {
            throw new InputException(new Origin(path), "The output would overwrite the input. Choose another name.");
        }
    }

    // The libraries that a plug-in depends on are read by the runtime, which tells no one.
    private static bool IsInput(string path)
    {
        IEnumerable<string> libraries = AppDomain.CurrentDomain.GetAssemblies().Select(library => library.Location);
        return FilesRead.Paths.Concat(libraries).Any(input => File.Exists(input) && RealPath.AreSame(input, path));
    }

    private void Guard(Action write)
    {
        try
        {
            write();
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            throw new InputException(
                new Origin(_path ?? "standard output"),
                $"Cannot write this file. {Reason(error)}"
            );
        }
    }

    // The user never named the draft, so a message speaks of the file that they did name.
    private string Reason(Exception error)
    {
        if (error is DirectoryNotFoundException)
        {
            return "Its folder does not exist.";
        }

        return _draft is null ? error.Message : error.Message.Replace(_draft.Name, _path, StringComparison.Ordinal);
    }
}
