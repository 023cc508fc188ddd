using IndexSim.Core;
using IndexSim.Core.Workloads;
using IndexSim.Studies;
using Microsoft.AspNetCore.Components.Forms;

namespace IndexSim.Lab.Bench;

/// <summary>The files that were dropped on one open page. They are the only ones that its scenario can read.</summary>
public sealed class DropFolder : IDisposable
{
    public const int MostFiles = 50;

    /// <summary>As much as the largest log that can be imported.</summary>
    public const long MostBytes = 64 * Size.MiB;

    private readonly DirectoryInfo _folder = Directory.CreateTempSubdirectory("indexsim-");

    public IReadOnlyList<string> Names =>
        [.. _folder.EnumerateFiles().Select(file => file.Name).Order(StringComparer.Ordinal)];

    public string PathOf(string name) => Path.Combine(_folder.FullName, name);

    /// <summary>A message with no word of where the files are kept.</summary>
    public string Tidy(string message) =>
        message.Replace(_folder.FullName + Path.DirectorySeparatorChar, "", StringComparison.Ordinal);

    /// <summary>Does work that may read no file but these.</summary>
    public T Confine<T>(Func<T> work)
    {
        using var files = new FilesRead { OnlyIn = _folder.FullName };
        return work();
    }

    /// <summary>Keeps the files, and returns their paths.</summary>
    /// <exception cref="InputException">They are past a limit, and none is kept.</exception>
    public async Task<string[]> Add(IReadOnlyList<IBrowserFile> files, CancellationToken cancellation)
    {
        string[] names = [.. files.Select(file => Path.GetFileName(file.Name))];
        FileInfo[] kept = [.. _folder.EnumerateFiles().Where(file => !names.Contains(file.Name))];
        if (
            kept.Length + files.Count > MostFiles
            || kept.Sum(file => file.Length) + files.Sum(file => file.Size) > MostBytes
        )
        {
            throw new InputException(
                new Origin("Dropped files"),
                $"A page takes {MostFiles} files and {Size.Text(MostBytes)} in all. Use the command line for more."
            );
        }

        foreach ((IBrowserFile file, string name) in files.Zip(names))
        {
            await using Stream source = file.OpenReadStream(file.Size, cancellation);
            await using FileStream target = File.Create(PathOf(name));
            await source.CopyToAsync(target, cancellation);
        }

        return [.. names.Select(PathOf)];
    }

    public void Dispose() => _folder.Delete(recursive: true);
}
