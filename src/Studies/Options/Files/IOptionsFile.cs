using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Options.Files;

/// <summary>What an option belongs to, which decides where in an engine's file it is written.</summary>
internal enum OptionScope
{
    Server,
    Family,

    /// <summary>The format of a family's table files.</summary>
    Table,
}

/// <summary>A new value for one option, in one column family or, if that is null, in the whole engine.</summary>
internal sealed record OptionEdit(string Option, Node Value, OptionScope Scope, string? Family)
{
    /// <summary>If no file can set the option, what does, with {0} for the value.</summary>
    public string? Elsewhere { get; init; }

    public string Comment =>
        $"# Not set in this file: {Elsewhere!.Replace("{0}", Value.Text, StringComparison.Ordinal)}";
}

/// <summary>How one engine's options are changed, in a scenario and in the engine's own file.</summary>
internal interface IOptionsFile
{
    /// <summary>The file's usual name.</summary>
    string Name { get; }

    Node Apply(Node options, OptionEdit edit);

    /// <summary>The lines that make these edits to an engine that has these options and column families.</summary>
    IEnumerable<string> Lines(Node options, IReadOnlyList<OptionEdit> edits, IReadOnlyList<string> families);

    /// <summary>The options that the edits add or change, each with its whole new value.</summary>
    Node Changed(Node options, IEnumerable<OptionEdit> edits)
    {
        Node edited = edits.Aggregate(options, Apply);
        return edited with
        {
            Members = [.. edited.Members.Where(one => !ReferenceEquals(one.Value, options[one.Key]))],
        };
    }
}
