using System.Text.Json.Nodes;
using IndexSim.Referee.Hunting;
using IndexSim.Reports.Documents;

namespace IndexSim.Referee.Views;

/// <summary>A hunt's errors, by engine and figure.</summary>
internal static class HuntView
{
    public static Document Of(IReadOnlyList<Trial> trials)
    {
        Summary[] summaries =
        [
            .. from engine in trials.GroupBy(trial => trial.Version)
            from figure in Score.Counts.Concat(Score.Times)
            let scored = engine.Where(trial => trial.Error(figure) is not null).ToArray()
            where scored.Length > 0
            select new Summary(engine.Key, figure, [.. scored.OrderBy(trial => Math.Abs(trial.Error(figure)!.Value))]),
        ];
        Sheet table = Columns.Table(
            summaries,
            new("engine", summary => summary.Version),
            new("figure", summary => summary.Figure.Name),
            new(">scenarios", summary => $"{summary.Trials.Length}"),
            new(">median error", summary => $"{summary.Median:0.0%}"),
            new(">held", summary => $"{summary.Held} ({summary.Figure.Tolerance:0%})"),
            new(">in likely error", summary => $"{summary.WithinLikelyError}"),
            new(">worst", summary => Figure.Error(summary.Worst.Error(summary.Figure))),
            new("in", summary => summary.Worst.Name)
        );
        return new Document([table], summaries.Select(Record));
    }

    private static JsonObject Record(Summary summary) =>
        new()
        {
            ["engine"] = summary.Version,
            ["figure"] = summary.Figure.Name,
            ["scenarios"] = summary.Trials.Length,
            ["medianError"] = summary.Median,
            ["held"] = summary.Held,
            ["withinLikelyError"] = summary.WithinLikelyError,
            ["worstError"] = summary.Worst.Error(summary.Figure),
            ["worstScenario"] = summary.Worst.Name,
        };

    // The trials are in the order of their errors' sizes.
    private sealed record Summary(string Version, Score Figure, Trial[] Trials)
    {
        public double Median => (Size(Trials[Trials.Length / 2]) + Size(Trials[(Trials.Length - 1) / 2])) / 2;

        public int Held => Trials.Count(trial => Size(trial) < Figure.Tolerance);

        public int WithinLikelyError => Trials.Count(trial => trial.IsWithinLikelyError(Figure));

        public Trial Worst => Trials[^1];

        private double Size(Trial trial) => Math.Abs(trial.Error(Figure)!.Value);
    }
}
