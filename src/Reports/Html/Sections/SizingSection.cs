using IndexSim.Reports.Documents;
using IndexSim.Reports.Html.Charts;
using IndexSim.Reports.Views;
using IndexSim.Studies;
using IndexSim.Studies.Sizing;

namespace IndexSim.Reports.Html.Sections;

/// <summary>For each sizing question, the frontier and every candidate's verdict.</summary>
internal static class SizingSection
{
    // Each question takes about two screens, and this many are assumed to be all that anyone scrolls through.
    private const int MostQuestions = 12;

    private const string FrontierNote =
        "The frontier is the cheapest candidate that passes as the rate rises. "
        + "One that fails above the dashed line fails on something else, such as space. "
        + "One that was ruled out or stopped has no rate, and is only in the table.";

    public static List<string> Summary(StudyResult study)
    {
        IReadOnlyList<SizingQuestion> questions = SizingQuestion.Of(study);
        if (questions is [var only])
        {
            var text = new SizingText(study, only);
            int passing = only.Candidates.Count(result => result.Sizing!.Verdict == Verdict.Pass);
            string candidates = Figure.Count(only.Candidates.Count, "candidate");
            return [$"Required: {text.Question()} Passing: {passing} of {candidates}.", .. text.Answer()];
        }

        List<string> sentences = [];
        foreach (SizingQuestion question in questions.Take(MostQuestions))
        {
            string answer = string.Join(' ', new SizingText(study, question).Answer());
            sentences.Add($"{question.Title}: {answer}");
        }

        if (questions.Count > MostQuestions)
        {
            sentences.Add($"Only the first {MostQuestions} of {questions.Count} questions are shown.");
        }

        return sentences;
    }

    public static IEnumerable<Block> Of(StudyResult study) =>
        SizingQuestion.Of(study).Take(MostQuestions).SelectMany(question => Blocks(study, question));

    private static List<Block> Blocks(StudyResult study, SizingQuestion question)
    {
        var text = new SizingText(study, question);
        List<Block> blocks = [];
        if (question.Title.Length > 0)
        {
            blocks.Add(new Heading(question.Title));
            blocks.Add(new Paragraph(text.Question()));
        }

        if (FrontierChart.Of(question.Candidates, question.Requirements.Rate ?? 0) is { } chart)
        {
            blocks.Add(chart);
            blocks.Add(new Paragraph(FrontierNote));
        }

        Column<CaseResult> number = SizingView.Number(text);
        CaseResult[] measured = [.. question.Candidates.Where(result => result.Phase.Metrics.Count > 0)];
        Sheet[] tables =
        [
            Columns.WithoutEmpty(question.Candidates, [number, .. SizingView.Choices(study), SizingView.Shortfalls]),
            Columns.WithoutEmpty(measured, [number, .. SizingView.Identity(study), .. SizingView.Figures]),
        ];
        blocks.AddRange(tables.Where(table => table.Rows.Count > 0).SelectMany(ComparisonSection.Capped));
        blocks.AddRange([.. SizingView.Volumes(question, text), .. SizingView.Frontier(question, text)]);
        return blocks;
    }
}
