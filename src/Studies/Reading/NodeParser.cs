using System.Text;
using System.Text.Json;

namespace IndexSim.Studies.Reading;

/// <summary>Parses JSON, with comments and trailing commas, into nodes that know their lines.</summary>
internal sealed class NodeParser
{
    private static readonly JsonReaderOptions Options = new()
    {
        AllowTrailingCommas = true,
        CommentHandling = JsonCommentHandling.Skip,
        MaxDepth = Limits.Nesting + 1,
    };

    private readonly byte[] _bytes;
    private readonly Origin _origin;
    private readonly string? _skippedKey;
    private int _line = 1;
    private int _counted;

    private NodeParser(string text, Origin origin, string? skippedKey)
    {
        // The JSON reader counts only line feeds.
        _bytes = Encoding.UTF8.GetBytes(text.Replace("\r\n", "\n", StringComparison.Ordinal).Replace('\r', '\n'));
        _origin = origin;
        _skippedKey = skippedKey;
    }

    /// <summary>
    /// A top-level list under <paramref name="skippedKey"/> is read as empty, and so takes no memory.
    /// </summary>
    public static Node Parse(string text, Origin origin, string? skippedKey = null)
    {
        if (string.IsNullOrWhiteSpace(text))
        {
            throw new InputException(origin, "The file is empty. \"indexsim new\" prints a scenario to start from.");
        }

        var parser = new NodeParser(text, origin, skippedKey);
        var reader = new Utf8JsonReader(parser._bytes, Options);
        try
        {
            reader.Read();
            Node root = parser.Value(ref reader);
            reader.Read();
            return root;
        }
        catch (Exception error) when (error is JsonException or InvalidOperationException)
        {
            int line = (int?)(error as JsonException)?.LineNumber + 1 ?? parser._line;
            string reason = error.Message.Split(" LineNumber:")[0];
            throw new InputException(
                origin with
                {
                    Line = line,
                },
                $"This is not valid JSON: {reason} Check for a missing comma, bracket or straight double quote."
            );
        }
    }

    /// <summary>
    /// A value from the command line: JSON if it looks like a list, an object or a quoted string, and otherwise text.
    /// </summary>
    public static Node ParseArgument(string text, Origin origin) =>
        text.TrimStart() is ['{' or '[' or '"', ..] || text is "null" or "true" or "false"
            ? Parse(text, origin).Relocate(_ => origin)
            : Node.String(text, origin);

    private Node Value(ref Utf8JsonReader reader, bool isSkipped = false)
    {
        _line += _bytes.AsSpan(_counted..(int)reader.TokenStartIndex).Count((byte)'\n');
        _counted = (int)reader.TokenStartIndex;
        Origin origin = _origin with { Line = _line };
        switch (reader.TokenType)
        {
            case JsonTokenType.StartObject or JsonTokenType.StartArray when reader.CurrentDepth == Limits.Nesting:
                throw new InputException(
                    origin,
                    $"Objects and lists are nested past the limit of {Limits.Nesting} deep. "
                        + "Check for a missing closing bracket."
                );
            case JsonTokenType.StartObject:
                return ReadObject(ref reader, origin);
            case JsonTokenType.StartArray when isSkipped:
                reader.Skip();
                return Node.List([], origin);
            case JsonTokenType.StartArray:
                return ReadList(ref reader, origin);
            case JsonTokenType.String:
                return Node.String(reader.GetString()!, origin);
            default:
                JsonValueKind kind = reader.TokenType switch
                {
                    JsonTokenType.Number => JsonValueKind.Number,
                    JsonTokenType.True => JsonValueKind.True,
                    JsonTokenType.False => JsonValueKind.False,
                    _ => JsonValueKind.Null,
                };
                return new Node(kind, origin, Encoding.UTF8.GetString(reader.ValueSpan));
        }
    }

    private Node ReadObject(ref Utf8JsonReader reader, Origin origin)
    {
        List<(string, Node)> members = [];
        while (reader.Read() && reader.TokenType == JsonTokenType.PropertyName)
        {
            string key = reader.GetString()!;
            reader.Read();
            bool isSkipped = key == _skippedKey && reader.CurrentDepth == 1;
            members.Add((key, Value(ref reader, isSkipped)));
        }

        if (members.Count > Limits.KeysInAnObject)
        {
            throw new InputException(
                origin,
                $"This object has more than the limit of {Limits.KeysInAnObject:N0} keys."
            );
        }

        return Node.EmptyObject(origin) with
        {
            Members = members,
        };
    }

    private Node ReadList(ref Utf8JsonReader reader, Origin origin)
    {
        List<Node> items = [];
        while (reader.Read() && reader.TokenType != JsonTokenType.EndArray)
        {
            items.Add(Value(ref reader));
        }

        return Node.List(items, origin);
    }
}
