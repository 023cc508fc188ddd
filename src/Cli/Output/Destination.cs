using IndexSim.Reports.Documents;
using IndexSim.Studies;

namespace IndexSim.Cli.Output;

/// <summary>
/// Standard output, or a file that is replaced in one step once its new text is complete. A path that cannot be written
/// is found out when this is made, before a long run.
/// </summary>
internal sealed class Destination : IDisposable
{
    private readonly Terminal _terminal;
    private readonly string? _path;
    private readonly string _target = "";
    private readonly string? _draft;

    public Destination(Terminal terminal, string? path, params IEnumerable<string> inputs)
    {
        _terminal = terminal;
        _path = path;
        if (path is null)
        {
            return;
        }

        if (Directory.Exists(path) || path.Length == 0)
        {
            throw new InputException(new Origin(path), "The output has to be a file, and this is a folder.");
        }

        _target = Resolved(path);
        if (inputs.Any(input => File.Exists(input) && Resolved(input) == _target))
        {
            throw new InputException(new Origin(path), "The output would overwrite the input. Choose another name.");
        }

        // Something that exists but is empty may be a device or a pipe, which must be written to and not replaced.
        bool isInPlace =
            Path.GetDirectoryName(Path.GetFullPath(path)) is "/dev" or "/dev/fd"
            || new FileInfo(_target) is { Exists: true, Length: 0 };
        _draft = isInPlace ? null : $"{_target}.{Environment.ProcessId}.tmp";
        Guard(() => File.AppendAllText(_draft ?? path, ""));
    }

    public void Write(string text)
    {
        if (_path is null)
        {
            Guard(() => _terminal.Out.Profile.Out.Writer.Write(text));
            return;
        }

        Guard(() =>
        {
            File.WriteAllText(_draft ?? _path, text);
            if (_draft is not null)
            {
                File.Move(_draft, _target, overwrite: true);
            }
        });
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
            _ => TextRenderer.Render(document),
        };
        Write(text);
    }

    public void Dispose()
    {
        if (File.Exists(_draft))
        {
            File.Delete(_draft);
        }
    }

    // A link stays, and the file that it leads to is replaced. Links that go round in a circle lead nowhere.
    private static string Resolved(string path)
    {
        try
        {
            return new FileInfo(path) is { LinkTarget: not null } link
                ? link.ResolveLinkTarget(returnFinalTarget: true)!.FullName
                : Path.GetFullPath(path);
        }
        catch (IOException error)
        {
            throw new InputException(new Origin(path), error.Message);
        }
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

        return _draft is null ? error.Message : error.Message.Replace(_draft, _path, StringComparison.Ordinal);
    }
}
