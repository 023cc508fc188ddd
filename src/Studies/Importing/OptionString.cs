namespace IndexSim.Studies;

/// <summary>RocksDB's one-line syntax for options: <c>a=b;c={d=e;f=g}</c>.</summary>
internal static class OptionString
{
    private const int DeepestNesting = 32;

    /// <summary>An option, with the groups opened whose members the vocabulary knows by their own names.</summary>
    public static IEnumerable<(string Name, Node Value)> Flatten((string Name, Node Value) option)
    {
        const string Table = "block_based_table_factory";
        (string name, Node value) = option;
        bool isGroup = value.IsObject || value.Text.Contains('=', StringComparison.Ordinal);
        return name == Table || (name == "table_factory" && isGroup) ? Members(value).SelectMany(Flatten)
            : name == "block_cache" && isGroup
                ? Members(value)
                    .Select(member => (member.Name == "capacity" ? name : $"{name}.{member.Name}", member.Value))
            : name == "block_cache" && value.Text is "nullptr" or "" ? []
            : [(name.StartsWith(Table + ".", StringComparison.Ordinal) ? name[(Table.Length + 1)..] : name, value)];
    }

    /// <summary>The options in a group, which a scenario may also write as an object.</summary>
    public static IReadOnlyList<(string Name, Node Value)> Members(Node group) =>
        group.IsObject ? group.Members : Split(group);

    /// <summary>The outermost options. A nested group stays as its text.</summary>
    private static List<(string Name, Node Value)> Split(Node value)
    {
        string text = (value.Text is ['{', .., '}'] ? value.Text[1..^1] : value.Text) + ";";
        List<(string, Node)> options = [];
        int depth = 0;
        int start = 0;
        for (int i = 0; i < text.Length && depth is >= 0 and <= DeepestNesting; i++)
        {
            depth += text[i] switch
            {
                '{' => 1,
                '}' => -1,
                _ => 0,
            };
            if (text[i] != ';' || depth != 0)
            {
                continue;
            }

            string[] pair = text[start..i].Split('=', 2, StringSplitOptions.TrimEntries);
            start = i + 1;
            if (pair is not [""])
            {
                options.Add(
                    pair.Length == 2
                        ? (pair[0], value with { Text = pair[1] })
                        : throw new InputException(
                            value.Origin,
                            $"Expected name=value between semicolons, but found \"{Spelling.Shorten(pair[0])}\"."
                        )
                );
            }
        }

        return depth == 0
            ? options
            : throw new InputException(value.Origin, $"The braces do not match in {value.Describe()}.");
    }
}
