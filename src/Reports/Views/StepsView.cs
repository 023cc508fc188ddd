using System.Text.Json;
using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Reports.Documents;
using IndexSim.Studies;
using IndexSim.Studies.Teaching;

namespace IndexSim.Reports.Views;

/// <summary>Draws each step of a tiny scenario.</summary>
public static class StepsView
{
    // A row's label and the padding around it take this many columns.
    private const int LabelWidth = 14;

    public static Document Of(Study study, IReadOnlyList<CaseWalkthrough> cases)
    {
        const string Legend =
            $"A box is a page, file, segment or erase block. {PictureRow.Dead} is dead, and ~ marks a delete.";
        Block[] blocks =
        [
            new Heading(study.Title),
            new Paragraph(Legend),
            .. cases.SelectMany(one => Blocks(one.Case, one.Steps)),
        ];
        return new Document(blocks, cases.SelectMany(Records));
    }

    private static IEnumerable<JsonObject> Records(CaseWalkthrough one) =>
        one.Steps.Select(step => new JsonObject
        {
            ["engine"] = one.Case.Engine,
            ["device"] = one.Case.Device,
            ["when"] = step.When,
            ["event"] = step.Picture.Event,
            ["rows"] = JsonSerializer.SerializeToNode(step.Picture.Rows, JsonSerializerOptions.Web),
        });

    private static IEnumerable<Block> Blocks(Case one, IReadOnlyList<(string When, Picture Picture)> steps)
    {
        yield return new Heading($"== {one.Engine} on {one.Device}");
        if (steps is [("end", _)])
        {
            yield return new Paragraph(
                "Nothing filled up. Raise valueSize, or shrink the engine's pages, nodes, "
                    + "memtables or segments; \"indexsim list\" and its type shows their keys."
            );
        }

        foreach ((string when, Picture picture) in steps)
        {
            yield return new Heading($"{when}: {picture.Event}");
            yield return new Facts([.. picture.Rows.SelectMany(Lines)]);
        }
    }

    internal static IEnumerable<(string Label, string Text)> Lines(PictureRow row)
    {
        IEnumerable<string> boxes = row.Boxes.Select(box => $"[{string.Join(' ', box)}]");
        return PlainText.Wrap(boxes, PlainText.Width - LabelWidth).Select((line, i) => (i == 0 ? row.Label : "", line));
    }
}
