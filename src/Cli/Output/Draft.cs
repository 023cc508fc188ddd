using System.Text;
using System.Text.RegularExpressions;

namespace IndexSim.Cli.Output;

/// <summary>
/// Replaces a file in one step, by way of a draft beside it. The draft exists only while it is being written, so a
/// process that is killed during a long run leaves nothing behind.
/// </summary>
internal sealed class Draft(string target)
{
    public string Name { get; } = $"{target}.{Environment.ProcessId}.tmp";

    /// <summary>Fails now if <see cref="Replace"/> would not be allowed later.</summary>
    public void Try()
    {
        if (File.Exists(target))
        {
            // Renaming asks only the folder's permission, and would replace a file that its owner has protected.
            File.Open(target, FileMode.Open, FileAccess.Write, FileShare.ReadWrite | FileShare.Delete).Dispose();
        }

        Create().Dispose();
        File.Delete(Name);
    }

    public void Replace(string text)
    {
        using FileStream draft = Create();
        try
        {
            if (!OperatingSystem.IsWindows() && File.Exists(target))
            {
                File.SetUnixFileMode(draft.SafeFileHandle, File.GetUnixFileMode(target));
            }

            draft.Write(Encoding.UTF8.GetBytes(text));
            File.Move(Name, target, overwrite: true);
        }
        finally
        {
            File.Delete(Name);
        }
    }

    /// <summary>Removes the drafts that killed processes left, apart from any that is an input.</summary>
    public void RemoveStale(Func<string, bool> isInput)
    {
        var draftName = new Regex($@"^{Regex.Escape(target)}\.[0-9]+\.tmp$");
        string[] files = Directory.GetFiles(
            Path.GetDirectoryName(target)!,
            "*.tmp",
            new EnumerationOptions { AttributesToSkip = FileAttributes.ReparsePoint }
        );
        foreach (string file in files.Where(file => draftName.IsMatch(file) && !isInput(file)))
        {
            try
            {
                File.OpenHandle(file, share: FileShare.None, options: FileOptions.DeleteOnClose).Dispose();
            }
            catch (Exception error) when (error is IOException or UnauthorizedAccessException)
            {
                // A live process has it open, or it belongs to someone else.
            }
        }
    }

    // With no buffer, a full disk is found before the draft takes the target's place.
    private FileStream Create() => new(Name, FileMode.CreateNew, FileAccess.Write, FileShare.Delete, bufferSize: 0);
}
