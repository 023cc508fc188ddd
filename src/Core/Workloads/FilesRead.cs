using System.Collections.Concurrent;

namespace IndexSim.Core.Workloads;

/// <summary>
/// Collects the paths of the files that are read while it is open, so that a program can refuse to write over them.
/// Whatever reads a user's file calls <see cref="Add"/>, as a plug-in's workload should.
/// </summary>
public sealed class FilesRead : IDisposable
{
    // It follows the caller's own work onto other threads, and no one else's.
    private static readonly AsyncLocal<FilesRead?> Open = new();

    private readonly FilesRead? _outer = Open.Value;
    private readonly ConcurrentDictionary<string, bool> _paths = new();

    public FilesRead() => Open.Value = this;

    /// <summary>The full paths so far, or none if no collection is open.</summary>
    public static IEnumerable<string> Paths => Open.Value?._paths.Keys ?? [];

    /// <summary>If it is set, the one folder whose files may be read while this is open.</summary>
    public string? OnlyIn { get; init; }

    /// <summary>Why a file may not be read, or null if it may. Whatever reads a user's file asks this first.</summary>
    public static string? Refusal(string path)
    {
        for (FilesRead? open = Open.Value; open is not null; open = open._outer)
        {
            if (open.OnlyIn is { } folder && Path.GetDirectoryName(Path.GetFullPath(path)) != folder)
            {
                return "Only a file that was dropped on the page can be read here.";
            }
        }

        return null;
    }

    public static void Add(string path) => Open.Value?._paths.TryAdd(Path.GetFullPath(path), true);

    public void Dispose() => Open.Value = _outer;
}
