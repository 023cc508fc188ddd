using System.Globalization;
using System.Text.Json;
using System.Text.Json.Nodes;
using CsvHelper;
using CsvHelper.Configuration;

namespace IndexSim.Reports.Documents;

/// <summary>Writes flat records as CSV.</summary>
internal static class CsvRenderer
{
    public static string Render(IReadOnlyList<JsonObject> records)
    {
        string[] columns = [.. records.SelectMany(record => record.Select(field => field.Key)).Distinct()];
        using var text = new StringWriter();
        using var csv = new CsvWriter(text, new CsvConfiguration(CultureInfo.InvariantCulture) { NewLine = "\n" });
        WriteRow(csv, columns.Select(column => JsonValue.Create(column)));
        foreach (JsonObject record in records)
        {
            WriteRow(csv, columns.Select(column => record[column]));
        }

        csv.Flush();
        return text.ToString();
    }

    private static void WriteRow(CsvWriter csv, IEnumerable<JsonNode?> fields)
    {
        foreach (JsonNode? field in fields)
        {
            // A spreadsheet would run text that starts like a formula. A negative number is no such thing.
            string cell = Document.Cell(field);
            bool isText = field?.GetValueKind() == JsonValueKind.String;
            bool startsLikeFormula = PlainText.Sanitise(cell).TrimStart() is ['=' or '+' or '-' or '@', ..];
            csv.WriteField(PlainText.Sanitise(isText && startsLikeFormula ? "'" + cell : cell));
        }

        csv.NextRecord();
    }
}
