using System.Text.RegularExpressions;
using IndexSim.Core;
using IndexSim.Studies.Monitoring.Hosts;

namespace IndexSim.Studies.Importing;

/// <summary>
/// Reads the files that a user named. A folder stands for those of its files that are of a known kind.
/// </summary>
internal static partial class ImportFiles
{
    /// <summary>RocksDB keeps writing to one LOG for as long as it runs.</summary>
    public const int LargestLog = 64 * Size.MiB;

    /// <summary>
    /// Assumed to be far more than a capture has, and far fewer than a database's own folder may have.
    /// </summary>
    public const int MostInFolder = 500;

    // Deep enough for captures/before/conf.d, and no deeper, so that a wrong folder is refused quickly.
    private static readonly EnumerationOptions Nested = new() { RecurseSubdirectories = true, MaxRecursionDepth = 3 };

    /// <exception cref="InputException">
    /// A file that was named cannot be read, or a folder has nothing of use.
    /// </exception>
    public static SourceFile[] Read(IEnumerable<string> paths, ImportReport report)
    {
        SourceFile[] files =
        [
            .. paths
                .SelectMany(path => Directory.Exists(path) ? InFolder(path, report) : [Read(path)])
                .DistinctBy(file => Path.GetFullPath(file.Path)),
        ];

        // A capture is often named as captures/*, with whatever else was saved there.
        SourceFile[] strays = files.Any(file => file.CountersOf is not null)
            ? [.. files.Where(file => !IsKnown(file))]
            : [];
        report.Account("files of no known kind", [], strays.Select(file => file.Path));
        return [.. files.Except(strays)];
    }

    private static bool IsKnown(SourceFile file) => (file.Kind ?? file.CountersOf) is not null || HostImport.IsIn(file);

    private static SourceFile Read(string path) =>
        new(
            path,
            InputFile.Read(path, InputFile.LargestSize, start => IsLog(start) ? LargestLog : InputFile.LargestSize)
        );

    private static bool IsLog(string start) => start.Contains("RocksDB version", StringComparison.Ordinal);

    private static List<SourceFile> InFolder(string folder, ImportReport report)
    {
        string[] paths = [.. Directory.EnumerateFiles(folder, "*", Nested).Take(MostInFolder + 1)];
        if (paths.Length > MostInFolder)
        {
            throw new InputException(
                new Origin(folder),
                $"This folder has over {MostInFolder} files. Name those to import."
            );
        }

        List<SourceFile> known = [];
        List<string> others = [];
        foreach (string path in paths.Order(StringComparer.Ordinal))
        {
            SourceFile? file = IsDatabasesOwn(path) ? null : Read(path);
            if (file is not null && IsKnown(file))
            {
                known.Add(file);
            }
            else
            {
                others.Add(Path.GetRelativePath(folder, path));
            }
        }

        report.Account($"{folder}, as of no known kind", [], others);
        return known.Count > 0
            ? known
            : throw new InputException(new Origin(folder), "This folder has no file of a kind that can be imported.");
    }

    // RocksDB's folder also has its data, and the LOGs of earlier runs.
    private static bool IsDatabasesOwn(string path) => DatabaseFile().IsMatch(Path.GetFileName(path));

    [GeneratedRegex(@"\.(sst|blob|gz|zip)$|^(LOG\.old\.|MANIFEST-|\d+\.log$)")]
    private static partial Regex DatabaseFile();
}
