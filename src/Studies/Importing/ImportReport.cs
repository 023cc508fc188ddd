namespace IndexSim.Studies;

/// <summary>The account of an import, as lines for the user.</summary>
public sealed class ImportReport
{
    public List<string> Used { get; } = [];

    public List<string> Ignored { get; } = [];

    /// <summary>Choices that the import made, and things that the model follows only in part.</summary>
    public List<string> Notes { get; } = [];

    /// <summary>What the files do not say. The scenario runs on defaults until the user supplies it.</summary>
    public List<string> Needed { get; } = [];

    internal void Add(ImportReport other)
    {
        Used.AddRange(other.Used);
        Ignored.AddRange(other.Ignored);
        Notes.AddRange(other.Notes);
        Needed.AddRange(other.Needed);
    }

    internal void Account(string source, IEnumerable<string> used, IEnumerable<string> ignored)
    {
        Used.AddRange(Line(source, used));
        Ignored.AddRange(Line(source, ignored));
    }

    private static string[] Line(string source, IEnumerable<string> names)
    {
        string list = string.Join(", ", names.Distinct().Select(Spelling.Shorten));
        return list.Length > 0 ? [$"{source}: {list}"] : [];
    }
}
