using System.Text.Json.Nodes;
using IndexSim.Reports.Documents;
using IndexSim.Reports.Html;
using IndexSim.Reports.Html.Charts;
using IndexSim.Reports.Views;
using IndexSim.Studies.Teaching;

namespace IndexSim.Reports.Experiments;

/// <summary>A B-tree, an LSM tree and an index+log store after the same calls.</summary>
public static class StructuresView
{
    /// <summary>Side by side, for the laboratory.</summary>
    public static Document Of(IReadOnlyList<Call> calls)
    {
        IReadOnlyList<Structure> structures = Playground.After(calls);
        var columns = new SideBySide([.. structures.Select(one => Drawn(one, Last(calls)))]);
        return new Document([columns], structures.Select(Record));
    }

    /// <summary>One after another, for a terminal.</summary>
    public static Document AsText(IReadOnlyList<Call> calls)
    {
        IReadOnlyList<Structure> structures = Playground.After(calls);
        Block[] Written(Structure one) =>
            [
                new Heading(one.Name),
                new Paragraph(string.Join(' ', Path(one).Prepend(Story(one, Last(calls))))),
                new Facts([.. one.Rows.SelectMany(StepsView.Lines)]),
                Counts(one),
            ];
        return new Document([.. structures.SelectMany(Written)], structures.Select(Record));
    }

    private static Call? Last(IReadOnlyList<Call> calls) => calls.Count > 0 ? calls[^1] : null;

    private static JsonObject Record(Structure one) =>
        new()
        {
            ["structure"] = one.Name,
            ["comparisons"] = one.Total.Comparisons,
            ["reads"] = one.Total.Reads,
            ["filterProbes"] = one.Total.FilterProbes,
            ["bytesWritten"] = one.Total.BytesWritten,
        };

    private static IReadOnlyList<Block> Drawn(Structure one, Call? last)
    {
        Block?[] blocks =
        [
            new Heading(one.Name),
            Counts(one),
            new Paragraph(Story(one, last)),
            new Boxes(one.Rows) { Marked = $"{last?.Key}", Trail = one.Trail },
            one.Trail.Count > 0 ? new Bullets([.. Path(one)]) : null,
            one is { HasFiles: true, Rows.Count: > 0 } ? KeyAxisChart.Of(one.Rows, Call.Keys, last?.Key) : null,
        ];
        return [.. blocks.OfType<Block>()];
    }

    private static Sheet Counts(Structure one)
    {
        (string Name, Func<CallCosts, double> Of)[] counts =
        [
            ("comparisons", costs => costs.Comparisons),
            ("reads", costs => costs.Reads),
            ("filter probes", costs => costs.FilterProbes),
            ("bytes written", costs => costs.BytesWritten),
        ];
        return Columns.Table(
            counts,
            new("count", count => count.Name),
            new(">last call", count => Figure.Whole(count.Of(one.Last))),
            new(">all calls", count => Figure.Whole(count.Of(one.Total)))
        );
    }

    private static IEnumerable<string> Path(Structure one) =>
        one.Trail.Select(visit => $"In row \"{one.Rows[visit.Row].Label}\", {visit.Outcome}.");

    private static string Story(Structure one, Call? last)
    {
        static string Sentence(string story) => $"{char.ToUpperInvariant(story[0])}{story[1..].TrimEnd('.')}.";
        if (one.Events.Count > 0)
        {
            return string.Join(' ', one.Events.Select(Sentence));
        }

        return last?.Kind switch
        {
            null => "It is empty.",
            CallKind.Put or CallKind.Delete => "Its shape did not change.",
            _ => one.Found.Count > 0 ? $"It found {string.Join(", ", one.Found)}." : "It found nothing.",
        };
    }
}
