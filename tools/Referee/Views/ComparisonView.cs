using System.Text.Json.Nodes;
using IndexSim.Core.Metrics;
using IndexSim.Reports.Documents;
using IndexSim.Reports.Views;
using IndexSim.Studies;

namespace IndexSim.Referee.Views;

/// <summary>Each figure that the real engine gave, beside the simulated one.</summary>
internal static class ComparisonView
{
    public static Document Of(StudyResult simulated, StudyResult real)
    {
        List<Block> blocks = [];
        List<JsonObject> records = [];
        foreach ((CaseResult model, CaseResult engine) in simulated.Results.Zip(real.Results))
        {
            Pair[] pairs =
            [
                .. from figure in engine.Phase.Metrics
                where figure.Key != Metric.OperationCount.Name
                select new Pair(figure.Key, model[figure.Key], figure.Value),
            ];
            blocks.Add(new Heading(ResultLabels.Of(real, engine)));
            string absence = engine.IsFinished ? "The real engine was not measured." : "The real engine did not run.";
            blocks.Add(pairs.Length > 0 ? Table(pairs) : new Paragraph(absence));
            records.AddRange(pairs.Select(pair => Record(engine, pair)));
        }

        return new Document(blocks, records);
    }

    private static Sheet Table(Pair[] pairs) =>
        Columns.Table(
            pairs,
            new("metric", pair => pair.Metric),
            new(">simulated", pair => Figure.Number(pair.Simulated, 4)),
            new(">real", pair => Figure.Number(pair.Real, 4)),
            new(">error", pair => Figure.Error(pair.Error))
        );

    private static JsonObject Record(CaseResult result, Pair pair) =>
        new()
        {
            ["engine"] = result.Case.Engine,
            ["device"] = result.Case.Device,
            ["phase"] = result.Phase.Phase,
            ["sweep"] = result.Case.Sweep.DeepClone(),
            ["metric"] = pair.Metric,
            ["simulated"] = pair.Simulated,
            ["real"] = pair.Real,
            ["error"] = pair.Error,
        };

    private sealed record Pair(string Metric, double? Simulated, double Real)
    {
        public double? Error => Real > 0 ? (Simulated / Real) - 1 : null;
    }
}
