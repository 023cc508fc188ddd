using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Importing;

/// <summary>
/// A line that is not blank, a comment or a section header. <paramref name="Section"/> is empty before the first
/// header.
/// </summary>
internal sealed record ConfigLine(string Section, string Text, Origin Origin)
{
    /// <summary>The first word, which is the option's name in every format.</summary>
    public string Name => Text[..NameLength];

    /// <summary>All that follows the name, the separator included.</summary>
    public string Rest => Text[NameLength..].TrimStart();

    private int NameLength => Text.AsSpan().IndexOfAny("=: \t") is >= 0 and var end ? end : Text.Length;

    /// <summary>The value without its quotes, after one of the separators if there is one.</summary>
    public Node Value(string separators = "=")
    {
        string value =
            Rest.Length > 0 && separators.Contains(Rest[0], StringComparison.Ordinal) ? Rest[1..].Trim() : Rest;
        return Node.String(value is ['"', .., '"'] or ['\'', .., '\''] ? value[1..^1].Trim() : value, Origin);
    }

    public InputException Malformed() =>
        new(
            Origin,
            $"Expected name=value, but the line starts with \"{Spelling.Shorten(Name)}\" and has no \"=\" after it."
        );
}
