using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Options;

/// <summary>RocksDB's one-line syntax for options: <c>a=b;c={d=e;f=g}</c>.</summary>
internal static class OptionString
{
    public const string TableGroup = "block_based_table_factory";

    // Assumed to be far deeper than any real group. Groups are opened recursively, so there has to be a limit.
    private const int DeepestNesting = 32;

    /// <summary>An option, with the groups opened whose members the vocabulary knows by their own names.</summary>
    public static IEnumerable<(string Name, Node Value)> Flatten((string Name, Node Value) option)
    {
        (string name, Node value) = option;
        bool isGroup = value.IsObject || value.Text.Contains('=', StringComparison.Ordinal);
        if (name == TableGroup || (name == "table_factory" && isGroup))
        {
            return Members(value).SelectMany(Flatten);
        }

        if (name == "block_cache" && isGroup)
        {
            return Members(value)
                .Select(member => (member.Name == "capacity" ? name : $"{name}.{member.Name}", member.Value));
        }

        if (name == "block_cache" && value.Text is "nullptr" or "")
        {
            return [];
        }

        bool isTableOption = name.StartsWith(TableGroup + ".", StringComparison.Ordinal);
        return [(isTableOption ? name[(TableGroup.Length + 1)..] : name, value)];
    }

    /// <summary>The options in a group, which a scenario may also write as an object.</summary>
    /// <exception cref="InputException">An option has no value, or the braces do not match.</exception>
    public static IReadOnlyList<(string Name, Node Value)> Members(Node group)
    {
        if (group.IsObject)
        {
            return group.Members;
        }

        string text = group.Text is ['{', .., '}'] ? group.Text[1..^1] : group.Text;
        (List<string> options, bool doBracesMatch) = SplitOutermost(text);
        if (options.Find(option => !option.Contains('=', StringComparison.Ordinal)) is { } bare)
        {
            throw new InputException(
                group.Origin,
                $"Expected name=value between semicolons, but found \"{Spelling.Shorten(bare)}\"."
            );
        }

        if (!doBracesMatch)
        {
            throw new InputException(group.Origin, $"The braces do not match in {group.Describe()}.");
        }

        return [.. options.Select(option => NameAndValue(option, group))];
    }

    /// <summary>A group in either form as an object, which is empty if there is no group.</summary>
    public static Node AsObject(Node? group, Origin origin) =>
        Node.EmptyObject(origin) with
        {
            Members = group is null ? [] : Members(group),
        };

    /// <summary>A group as one line.</summary>
    public static string Write(Node group) =>
        string.Join(
            ';',
            group.Members.Select(one =>
                $"{one.Key}={(one.Value.IsObject ? $"{{{Write(one.Value)}}}" : one.Value.Text)}"
            )
        );

    /// <summary>
    /// The options in a group that is never refused for its form. A name with no value is its own value, and braces
    /// that do not enclose the whole group or a value count as ordinary text.
    /// </summary>
    public static IReadOnlyList<(string Name, Node Value)> LenientMembers(Node group)
    {
        ReadOnlySpan<char> inside = group.Text.AsSpan().Trim();
        while (inside is ['{', .., '}'])
        {
            inside = inside[1..^1];
        }

        (List<string> options, bool doBracesMatch) = SplitOutermost(inside.ToString());
        if (!doBracesMatch || inside.StartsWith('{'))
        {
            const StringSplitOptions Tidy = StringSplitOptions.RemoveEmptyEntries | StringSplitOptions.TrimEntries;
            options = [.. inside.Trim("{}").ToString().Split(';', Tidy)];
        }

        return [.. options.Select(option => NameAndValue(option, group))];
    }

    // A nested group stays inside its option's text. The split stops at the first brace that cannot match.
    private static (List<string> Options, bool DoBracesMatch) SplitOutermost(string text)
    {
        text += ";";
        List<string> options = [];
        int depth = 0;
        int start = 0;
        for (int i = 0; i < text.Length && depth is >= 0 and <= DeepestNesting; i++)
        {
            if (text[i] == '{')
            {
                depth++;
            }
            else if (text[i] == '}')
            {
                depth--;
            }
            else if (text[i] == ';' && depth == 0)
            {
                options.Add(text[start..i].Trim());
                start = i + 1;
            }
        }

        options.RemoveAll(option => option.Length == 0);
        return (options, depth == 0);
    }

    private static (string Name, Node Value) NameAndValue(string option, Node group)
    {
        string[] sides = option.Split('=', 2, StringSplitOptions.TrimEntries);
        return (sides[0], Node.String(sides[^1], group.Origin));
    }
}
