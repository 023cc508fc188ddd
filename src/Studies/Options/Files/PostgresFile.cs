using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Options.Files;

internal sealed class PostgresFile : IOptionsFile
{
    public string Name => "postgresql.conf";

    public Node Apply(Node options, OptionEdit edit) => options.With(edit.Option, edit.Value);

    public IEnumerable<string> Lines(Node options, IReadOnlyList<OptionEdit> edits, IReadOnlyList<string> families) =>
        edits.Select(edit => edit.Elsewhere is null ? $"{edit.Option} = {edit.Value.Text}" : edit.Comment);
}
