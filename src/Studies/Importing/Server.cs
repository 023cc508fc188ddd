namespace IndexSim.Studies.Importing;

/// <summary>The files of one database server, and their lines in the order in which it reads them.</summary>
/// <param name="Kind">The kind of its main file.</param>
/// <param name="Files">The main file first.</param>
/// <param name="Lines">A later line wins over an earlier one.</param>
internal sealed record Server(ImportKind Kind, IReadOnlyList<SourceFile> Files, IReadOnlyList<ConfigLine> Lines)
{
    public SourceFile Main => Files[0];

    /// <summary>How the server is named in the account of an import.</summary>
    public string Title => string.Join(" + ", Files.Select(file => file.Path));
}
