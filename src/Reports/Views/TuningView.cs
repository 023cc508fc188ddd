using System.Text.Json.Nodes;
using IndexSim.Reports.Documents;
using IndexSim.Studies;
using IndexSim.Studies.Tuning;

namespace IndexSim.Reports.Views;

/// <summary>For each case: what limits it today, the options to change, and what each gains and costs.</summary>
internal static class TuningView
{
    public static Document Of(StudyResult study) =>
        new([new Heading(study.Study.Title), .. Blocks(study), .. ErrorView.Blocks(study.Results)], study.ToJson, () =>
            study.Results.SelectMany(result => Records(study, result))
        );

    public static IEnumerable<Block> Blocks(StudyResult study) =>
        [.. study.Results.SelectMany(result => Detail(study, result)), .. Summary(study)];

    public static string Name(Change change) =>
        change.Family is null ? change.Option : $"{change.Option} of {change.Family}";

    private static List<Block> Detail(StudyResult study, CaseResult result)
    {
        Tuned tuned = result.Tuned!;
        var text = new TuningText(study, result);
        List<Block> blocks =
        [
            new Heading(ResultLabels.Of(study, result)),
            new Paragraph(string.Join(' ', new DiagnosisText(result).Sentences())),
            new Heading("What to change"),
            new Paragraph(string.Join(' ', text.Outcome())),
        ];
        if (tuned.Changes.Count > 0)
        {
            blocks.Add(new Paragraph($"Put these lines in {tuned.File}:"));
            blocks.Add(new Listing(tuned.Lines));
            blocks.Add(new Heading("What each change gains, once the others are made"));
            blocks.Add(
                new Facts([.. tuned.Changes.Select((change, i) => ($"{i + 1}", Describe(change, study.Study.Goal!)))])
            );
            blocks.Add(
                Columns.Table(
                    tuned.Effects,
                    new("figure", effect => TuningText.Title(effect.Metric)),
                    new(">today", effect => text.Value(effect.Metric, effect.Before)),
                    new(">tuned", effect => text.Value(effect.Metric, effect.After)),
                    new(">change", effect => TuningText.Change(effect.Before, effect.After))
                )
            );
        }

        blocks.AddRange(text.Doubts().Select(doubt => new Paragraph(doubt)));
        return blocks;
    }

    private static string Describe(Change change, Goal goal)
    {
        IEnumerable<string> worse = change.Worse.Select(effect =>
            $"{TuningText.Title(effect.Metric)} {TuningText.Change(effect.Before, effect.After)}"
        );
        string gain = change.Gain is { } share
            ? $"{goal.Metric} {TuningText.Change(1, goal.Maximise ? 1 + share : 1 - share)}"
            : "it runs";
        string?[] sentences =
        [
            $"{Name(change)}, from {change.From} to {change.To}: {gain}.",
            change.NeededFor is { } missed ? $"Without it, {SizingText.Failure(missed)}." : null,
            change.Worse.Count > 0 ? $"Worse: {string.Join(", ", worse)}." : null,
            change.Caution,
            change.Risk is null ? null : $"This gives up durability. {change.Risk}",
        ];
        return string.Join(' ', sentences.OfType<string>());
    }

    private static Block[] Summary(StudyResult study)
    {
        string metric = study.Study.Goal!.Metric;
        Sheet table = Columns.Table(
            study.Results,
            new("case", result => ResultLabels.Short(study, result)),
            new(">today", result => new TuningText(study, result).Value(metric, result.Tuned!.Before)),
            new(">tuned", result => new TuningText(study, result).Value(metric, result.Tuned!.After)),
            new(">changes", result => $"{result.Tuned!.Changes.Count}"),
            new("requirements", result => result.Tuned!.Meets ? "met" : "missed")
        );
        return study.Results.Count > 1 ? [new Heading($"{metric} in each case"), table] : [];
    }

    // A row for each change, or one with none.
    private static IEnumerable<JsonObject> Records(StudyResult study, CaseResult result)
    {
        Tuned tuned = result.Tuned!;
        foreach (Change? change in tuned.Changes.DefaultIfEmpty())
        {
            (string Key, JsonNode? Value)[] fields =
            [
                ("engine", result.Case.Engine),
                ("device", result.Case.Device),
                .. result.Case.Sweep.Select(value => (value.Key, value.Value?.DeepClone())),
                ("metric", study.Study.Goal!.Metric),
                ("before", tuned.Before),
                ("after", tuned.After),
                ("meets", tuned.Meets),
                ("option", change?.Option),
                ("family", change?.Family),
                ("from", change?.From),
                ("to", change?.To),
                ("gain", change?.Gain),
            ];
            yield return new JsonObject(fields.Select(field => KeyValuePair.Create(field.Key, field.Value)));
        }
    }
}
