using System.Text.Json;
using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Studies;

namespace IndexSim.Cli;

/// <summary>Draws each step of a tiny scenario.</summary>
internal static class StepsView
{
    // More than this would be too much to read.
    private const int MostRows = 500;
    private const int MostOperations = 2000;
    private const int MostCases = 20;

    public static Document Of(Study study, CancellationToken cancellation)
    {
        if (
            study.Cases.Count > MostCases
            || study.Cases.Any(one =>
                one.Spec.Data.Rows > MostRows
                || one.Spec.Phases.Sum(phase => Walkthrough.Operations(one.Spec, phase)) > MostOperations
            )
        )
        {
            throw new InputException(
                new Origin("--steps"),
                $"This draws every key, so it takes {MostRows} rows, "
                    + $"{MostOperations} operations and {MostCases} cases at most. Start from \"indexsim new steps\"."
            );
        }

        (Case Case, IReadOnlyList<(string When, Picture Picture)> Steps)[] cases =
        [
            .. study.Cases.Select(one => (one, Walkthrough.Run(one.Spec, cancellation))),
        ];
        return new Document(
            [
                new Heading(study.Title),
                new Paragraph(
                    $"A box is a page, file, segment or erase block. {PictureRow.Dead} is dead, and ~ marks a delete."
                ),
                .. cases.SelectMany(one => Blocks(one.Case, one.Steps)),
            ],
            cases.SelectMany(one =>
                one.Steps.Select(step => new JsonObject
                {
                    ["engine"] = one.Case.Engine,
                    ["device"] = one.Case.Device,
                    ["when"] = step.When,
                    ["event"] = step.Picture.Event,
                    ["rows"] = JsonSerializer.SerializeToNode(step.Picture.Rows, JsonSerializerOptions.Web),
                })
            )
        );
    }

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

    private static IEnumerable<(string Label, string Text)> Lines(PictureRow row) =>
        Terminal
            .Wrap(row.Boxes.Select(box => $"[{string.Join(' ', box)}]"), Terminal.Width - 14)
            .Select((line, i) => (i == 0 ? row.Label : "", line));
}
