using System.Text.Json.Nodes;
using IndexSim.Reports.Documents;
using IndexSim.Studies;

namespace IndexSim.Reports.Views;

/// <summary>A scenario's values with where each came from, and the cases that it would run.</summary>
public static class ScenarioView
{
    /// <param name="study">The scenario.</param>
    /// <param name="file">Its own file, in which a value's line is shown without the file's name.</param>
    public static Document Of(Study study, string file)
    {
        ResolvedValue[] values = [.. study.ResolvedValues()];
        Block[] blocks =
        [
            Columns.Table(
                values,
                new("key", value => value.Path),
                new("value", value => value.Value),
                new("from", value => From(value, file))
            ),
            Cases(study),
            new Paragraph($"{Figure.Count(study.Cases.Count, "case")}, ready to run."),
        ];
        return new Document(blocks, study.Resolved, () => values.Select(Record));
    }

    private static string From(ResolvedValue value, string file)
    {
        string prefix = file + ":";
        return value.From.StartsWith(prefix, StringComparison.Ordinal)
            ? $"line {value.From[prefix.Length..]}"
            : value.From;
    }

    private static Sheet Cases(Study study)
    {
        static long Cache(Case one) => one.Spec.Host.CacheFor(one.Spec.Engine, one.Spec.Data);
        IEnumerable<Case> distinct = study.Cases.DistinctBy(one =>
            (one.Engine, one.Device, one.Spec.Capacity, Cache(one), one.Spec.Scale)
        );
        return Columns.Table(
            distinct,
            new("engine", one => one.Engine),
            new("device", one => one.Device),
            new(">capacity", one => Figure.Bytes(one.Spec.Capacity)),
            new(">cache", one => Figure.Bytes(Cache(one))),
            new(">scale", one => $"{one.Spec.Scale.Factor}")
        );
    }

    private static JsonObject Record(ResolvedValue value) =>
        new()
        {
            ["key"] = value.Path,
            ["value"] = value.Value,
            ["from"] = value.From,
        };
}
