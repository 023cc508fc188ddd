using System.Text.Json;
using System.Text.Json.Nodes;

namespace IndexSim.Studies.Reading;

/// <summary>An immutable JSON value that remembers where it was written.</summary>
internal sealed record Node(JsonValueKind Kind, Origin Origin, string Text = "")
{
    public IReadOnlyList<(string Key, Node Value)> Members { get; init; } = [];

    public IReadOnlyList<Node> Items { get; init; } = [];

    public bool IsObject => Kind == JsonValueKind.Object;

    public bool IsScalar =>
        Kind is JsonValueKind.String or JsonValueKind.Number or JsonValueKind.True or JsonValueKind.False;

    public Node? this[string key] => Members.FirstOrDefault(member => Spelling.Same(member.Key, key)).Value;

    public static Node EmptyObject(Origin origin) => new(JsonValueKind.Object, origin);

    public static Node String(string text, Origin origin) => new(JsonValueKind.String, origin, text);

    public static Node List(IEnumerable<Node> items, Origin origin) =>
        new(JsonValueKind.Array, origin) { Items = [.. items] };

    /// <summary>A value that the program made, all of which is put down to one origin.</summary>
    public static Node From(JsonNode json, Origin origin) =>
        NodeParser.Parse(json.ToJsonString(), origin).Relocate(_ => origin);

    /// <summary>One item may be written where a list is expected.</summary>
    public IReadOnlyList<Node> AsList() => Kind == JsonValueKind.Array ? Items : [this];

    /// <summary>A string is short for an object with that type.</summary>
    public Node AsComponent() => Kind == JsonValueKind.String ? EmptyObject(Origin).With("type", this) : this;

    public Node With(string key, Node value)
    {
        if (this[key] is null)
        {
            return this with { Members = [.. Members, (key, value)] };
        }

        return this with
        {
            Members = [.. Members.Select(member => Spelling.Same(member.Key, key) ? (member.Key, value) : member)],
        };
    }

    public Node Without(params string[] keys) =>
        this with
        {
            Members = [.. Members.Where(member => !keys.Any(key => Spelling.Same(member.Key, key)))],
        };

    /// <summary>This object with another's keys in place of its own. Values are replaced whole.</summary>
    public Node Under(Node? over)
    {
        if (over is not { IsObject: true })
        {
            return over ?? this;
        }

        Node kept = Without([.. over.Members.Select(member => member.Key)]);
        return over with { Members = [.. kept.Members, .. over.Members] };
    }

    /// <summary>This object with the keys that only another has, at every depth of objects.</summary>
    public Node Merge(Node other) =>
        IsObject && other.IsObject
            ? other.Members.Aggregate(this, (all, one) =>
                all.With(one.Key, all[one.Key]?.Merge(one.Value) ?? one.Value)
            )
            : this;

    /// <summary>The same value, with its origin and those of all its parts changed.</summary>
    public Node Relocate(Func<Origin, Origin> change) =>
        this with
        {
            Origin = change(Origin),
            Members = [.. Members.Select(member => (member.Key, member.Value.Relocate(change)))],
            Items = [.. Items.Select(item => item.Relocate(change))],
        };

    public JsonNode? ToJson() =>
        Kind switch
        {
            JsonValueKind.Object => new JsonObject(
                Members
                    .DistinctBy(member => member.Key)
                    .Select(member => KeyValuePair.Create(member.Key, member.Value.ToJson()))
            ),
            JsonValueKind.Array => new JsonArray([.. Items.Select(item => item.ToJson())]),
            JsonValueKind.String => JsonValue.Create(Text),
            _ => JsonNode.Parse(Text),
        };

    /// <summary>How the value is named in a message.</summary>
    public string Describe() =>
        Kind switch
        {
            JsonValueKind.Object => "an object",
            JsonValueKind.Array => "a list",
            JsonValueKind.String => $"\"{Spelling.Shorten(Text)}\"",
            _ => Spelling.Shorten(Text),
        };
}
