namespace IndexSim.Studies;

/// <summary>RocksDB's one-line syntax for options: <c>a=b;c={d=e;f=g}</c>.</summary>
internal static class OptionString
{
    private const int DeepestNesting = 32;

    /// <summary>The outermost options. A nested group stays as its text.</summary>
    public static List<(string Name, Node Value)> Split(Node value)
    {
        string text = (value.Text is ['{', .., '}'] ? value.Text[1..^1] : value.Text) + ";";
        List<(string, Node)> options = [];
        int depth = 0, start = 0;
        for (int i = 0; i < text.Length && depth is >= 0 and <= DeepestNesting; i++)
        {
            depth += text[i] switch { '{' => 1, '}' => -1, _ => 0 };
            if (text[i] != ';' || depth != 0)
            {
                continue;
            }

            string[] pair = text[start..i].Split('=', 2, StringSplitOptions.TrimEntries);
            start = i + 1;
            if (pair is not [""])
            {
                options.Add(pair.Length == 2 ? (pair[0], value with { Text = pair[1] })
                    : throw new InputException(value.Origin, $"Expected name=value between semicolons, but found \"{Spelling.Shorten(pair[0])}\"."));
            }
        }

        return depth == 0 ? options : throw new InputException(value.Origin, $"The braces do not match in {value.Describe()}.");
    }
}
