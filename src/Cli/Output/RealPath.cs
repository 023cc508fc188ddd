using IndexSim.Studies;

namespace IndexSim.Cli.Output;

/// <summary>Follows every link in a path, those of its folders too, so that one file has one spelling.</summary>
internal static class RealPath
{
    // Linux gives up after as many.
    private const int MostLinks = 40;

    private static readonly StringComparer Names =
        OperatingSystem.IsWindows() || OperatingSystem.IsMacOS()
            ? StringComparer.OrdinalIgnoreCase
            : StringComparer.Ordinal;

    public static bool AreSame(string one, string other) => Names.Equals(Of(one), Of(other));

    /// <exception cref="InputException">The links go round in a circle.</exception>
    public static string Of(string path)
    {
        int links = 0;
        return Follow("", Path.GetFullPath(path));

        string Follow(string from, string route)
        {
            string root = Path.GetPathRoot(route) ?? "";
            string[] names = route[root.Length..].Split([Path.DirectorySeparatorChar, Path.AltDirectorySeparatorChar]);
            return names.Aggregate(root.Length > 0 ? root : from, Step);
        }

        // The folder has no links left in it, so ".." is its real parent.
        string Step(string folder, string name)
        {
            string next = Path.GetFullPath(Path.Join(folder, name));
            if (new FileInfo(next).LinkTarget is not { } target)
            {
                return next;
            }

            links++;
            return links <= MostLinks
                ? Follow(folder, target)
                : throw new InputException(new Origin(path), "The links in this path go round in a circle.");
        }
    }
}
