using System.Text.Encodings.Web;
using System.Text.Json;
using System.Text.Json.Nodes;

namespace IndexSim.Studies.Reading;

/// <summary>Prints a scenario as a person would write it, with each item of a list on one line if it fits.</summary>
internal static class JsonLayout
{
    private const int Width = 120;
    private const string Indent = "  ";

    private static readonly JsonSerializerOptions Plain = new()
    {
        Encoder = JavaScriptEncoder.UnsafeRelaxedJsonEscaping,
    };

    public static string Of(Node root) => Text(root.ToJson(), "", isItem: false) + "\n";

    private static string Text(JsonNode? node, string margin, bool isItem)
    {
        string line = OneLine(node);
        if (isItem && margin.Length + line.Length < Width)
        {
            return line;
        }

        string inner = margin + Indent;
        string Block(char open, IEnumerable<string> parts, char close) =>
            $"{open}\n{inner}{string.Join($",\n{inner}", parts)}\n{margin}{close}";
        return node switch
        {
            JsonObject { Count: > 0 } members => Block(
                '{',
                members.Select(one => $"{OneLine(one.Key)}: {Text(one.Value, inner, isItem)}"),
                '}'
            ),
            JsonArray { Count: > 0 } items => Block('[', items.Select(item => Text(item, inner, isItem: true)), ']'),
            _ => line,
        };
    }

    private static string OneLine(JsonNode? node) =>
        node switch
        {
            JsonObject { Count: > 0 } members =>
                $"{{ {string.Join(", ", members.Select(one => $"{OneLine(one.Key)}: {OneLine(one.Value)}"))} }}",
            JsonArray items => $"[{string.Join(", ", items.Select(OneLine))}]",
            _ => node?.ToJsonString(Plain) ?? "null",
        };
}
