namespace IndexSim.Studies.Importing;

/// <summary>A line of a my.cnf or a postgresql.conf that brings in a file, or all the files of a folder.</summary>
internal sealed record Include(SourceFile From, ConfigLine Line, bool IsFolder)
{
    private string Target => Line.Value().Text.Replace('\\', '/').TrimEnd('/');

    public static Include? In(SourceFile file, ConfigLine line) =>
        line.Name.ToLowerInvariant() switch
        {
            "!include" or "include" or "include_if_exists" => new(file, line, IsFolder: false),
            "!includedir" or "include_dir" => new(file, line, IsFolder: true),
            _ => null,
        };

    /// <summary>
    /// Whether the line names the file or its folder. Only the last name is compared, since files are usually copied
    /// off the server before they are imported.
    /// </summary>
    public bool Names(SourceFile file) =>
        file != From && Path.GetFileName(Target) == (IsFolder ? Path.GetFileName(file.Folder) : file.Name);
}
