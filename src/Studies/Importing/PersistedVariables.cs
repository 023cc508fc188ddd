using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Importing;

/// <summary>Reads mysqld-auto.cnf, the JSON file in which MySQL 8 keeps what SET PERSIST has changed.</summary>
internal static class PersistedVariables
{
    /// <summary>The section of its lines, which no my.cnf can have.</summary>
    public const string Section = "[persisted]";

    public static bool Is(SourceFile file) =>
        file.Text.AsSpan().TrimStart().StartsWith('{')
        && file.Text.Contains("\"Version\"", StringComparison.Ordinal)
        && file.Text.Contains("\"mysql_", StringComparison.Ordinal);

    public static IEnumerable<ConfigLine> Lines(SourceFile file) =>
        Within(NodeParser.Parse(file.Text, new Origin(file.Path)));

    // How deep the variables are grouped depends on the file's version.
    private static IEnumerable<ConfigLine> Within(Node group) =>
        group.Members.SelectMany(member =>
            member.Value["Value"] is { } value
                ? [new ConfigLine(Section, $"{member.Key}={value.Text}", value.Origin)]
                : Within(member.Value)
        );
}
