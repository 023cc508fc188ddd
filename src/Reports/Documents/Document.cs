using System.Text.Encodings.Web;
using System.Text.Json;
using System.Text.Json.Nodes;
using IndexSim.Reports.Html;

namespace IndexSim.Reports.Documents;

/// <summary>
/// A command's answer in all formats: blocks for people to read, a JSON value, and flat records for CSV.
/// </summary>
public sealed class Document
{
    private static readonly JsonSerializerOptions Indented = new()
    {
        WriteIndented = true,
        NewLine = "\n",
        Encoder = JavaScriptEncoder.UnsafeRelaxedJsonEscaping,
    };

    private static readonly JsonSerializerOptions OneLine = new(Indented) { WriteIndented = false };

    private readonly Func<JsonNode> _json;
    private readonly Func<IEnumerable<JsonObject>> _records;

    internal Document(IReadOnlyList<Block> blocks, Func<JsonNode> json, Func<IEnumerable<JsonObject>> records)
    {
        Blocks = blocks;
        _json = json;
        _records = records;
    }

    /// <summary>For an answer whose JSON is simply its records.</summary>
    internal Document(IReadOnlyList<Block> blocks, IEnumerable<JsonObject> records)
        : this(blocks, () => new JsonArray([.. records]), () => records) { }

    /// <summary>What people read, for the caller to lay out.</summary>
    public IReadOnlyList<Block> Blocks { get; }

    public string ToJson() => _json().ToJsonString(Indented) + "\n";

    /// <summary>The records, with a column for every field that any of them has.</summary>
    public string ToCsv() => CsvRenderer.Render([.. _records()]);

    /// <summary>The blocks, as GitHub's Markdown.</summary>
    public string ToMarkdown() => MarkdownRenderer.Render(Blocks);

    /// <summary>The blocks, as a page that needs no other file. A heading that comes first is its title.</summary>
    public string ToHtml() =>
        Blocks is [Heading title, ..]
            ? HtmlWriter.Page(title.Text, Blocks.Skip(1), [])
            : HtmlWriter.Page("IndexSim", Blocks, []);

    /// <summary>The blocks, as a part of another page. No text in them becomes markup.</summary>
    public string ToHtmlFragment() => HtmlWriter.Fragment(Blocks);

    /// <summary>A JSON value as a cell: a string without its quotes, and anything else as JSON.</summary>
    internal static string Cell(JsonNode? value)
    {
        if (value is null)
        {
            return "";
        }

        return value.GetValueKind() == JsonValueKind.String ? value.GetValue<string>() : value.ToJsonString(OneLine);
    }
}
