using System.Globalization;
using System.Text.Encodings.Web;
using System.Text.Json;
using System.Text.Json.Nodes;
using CsvHelper;
using CsvHelper.Configuration;

namespace IndexSim.Cli;

internal enum OutputFormat
{
    Table,
    Json,
    Csv,
    Markdown,
}

internal abstract record Block;

internal sealed record Heading(string Text) : Block;

internal sealed record Paragraph(string Text) : Block;

/// <summary>Labels with text beside them, which wraps in its own column.</summary>
internal sealed record Facts(IReadOnlyList<(string Label, string Text)> Rows) : Block;

/// <summary>
/// A table of text. A column whose header starts with &gt; holds figures, and is aligned to the right.
/// </summary>
internal sealed record Sheet(IReadOnlyList<string> Headers, IReadOnlyList<IReadOnlyList<string>> Rows) : Block
{
    public bool IsFigure(int column) => Headers[column].StartsWith('>');

    public string Header(int column) => Headers[column].TrimStart('>');
}

/// <summary>
/// A command's answer in all formats: blocks for people to read, a JSON value, and flat records for CSV.
/// </summary>
internal sealed record Document(IReadOnlyList<Block> Blocks, Func<JsonNode> Json, Func<IEnumerable<JsonObject>> Records)
{
    private static readonly JsonSerializerOptions Indented = new()
    {
        WriteIndented = true,
        NewLine = "\n",
        Encoder = JavaScriptEncoder.UnsafeRelaxedJsonEscaping,
    };

    /// <summary>For an answer whose JSON is simply its records.</summary>
    public Document(IReadOnlyList<Block> blocks, IEnumerable<JsonObject> records)
        : this(blocks, () => new JsonArray([.. records]), () => records) { }

    public static string ToText(JsonNode json) => json.ToJsonString(Indented) + "\n";

    /// <summary>A JSON value as a cell: a string without its quotes, and anything else as JSON.</summary>
    public static string Cell(JsonNode? value) =>
        value?.GetValueKind() == JsonValueKind.String
            ? value.GetValue<string>()
            : value?.ToJsonString(new JsonSerializerOptions(Indented) { WriteIndented = false }) ?? "";

    public string ToText(OutputFormat format)
    {
        using var text = new StringWriter { NewLine = "\n" };
        switch (format)
        {
            case OutputFormat.Json:
                return ToText(Json());
            case OutputFormat.Csv:
                WriteCsv(text);
                break;
            case OutputFormat.Markdown:
                MarkdownRenderer.Write(this, text);
                break;
            default:
                TextRenderer.Write(this, Terminal.Plain(text));
                break;
        }

        return text.ToString();
    }

    private void WriteCsv(TextWriter text)
    {
        JsonObject[] records = [.. Records()];
        string[] columns = [.. records.SelectMany(record => record.Select(field => field.Key)).Distinct()];
        using var csv = new CsvWriter(
            text,
            new CsvConfiguration(CultureInfo.InvariantCulture) { NewLine = "\n" },
            leaveOpen: true
        );
        foreach (
            IEnumerable<JsonNode?> row in records
                .Select(record => columns.Select(column => record[column]))
                .Prepend(columns.Select(column => JsonValue.Create(column)))
        )
        {
            foreach (JsonNode? field in row)
            {
                // A spreadsheet would run text that starts like a formula. A negative number is no such thing.
                string cell = Cell(field);
                csv.WriteField(
                    field?.GetValueKind() == JsonValueKind.String
                    && cell is ['=' or '+' or '-' or '@' or '\t' or '\r', ..]
                        ? "'" + cell
                        : cell
                );
            }

            csv.NextRecord();
        }
    }
}
