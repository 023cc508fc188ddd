using IndexSim.Studies;

namespace IndexSim.Cli;

/// <summary>For each sizing question, the frontier and every candidate's verdict.</summary>
internal static class SizingSection
{
    private const int MostQuestions = 12;

    public static IEnumerable<string> Findings(StudyResult study)
    {
        IGrouping<string, CaseResult>[] questions = [.. Ranking.Questions(study)];
        foreach (IGrouping<string, CaseResult> question in questions.Take(MostQuestions))
        {
            var words = new SizingWords(study, [.. question]);
            string tally =
                $"Passing: {question.Count(result => result.Sizing!.Verdict == Verdict.Pass)} of "
                + $"{Figure.Count(question.Count(), "candidate")}.";
            string[] sentences = [$"Required: {words.Question()} {tally}", .. words.Answer()];
            foreach (
                string sentence in questions.Length == 1
                    ? sentences
                    : [$"{question.Key}: {string.Join(' ', sentences.Skip(1))}"]
            )
            {
                yield return sentence;
            }
        }

        if (questions.Length > MostQuestions)
        {
            yield return $"Only the first {MostQuestions} of {questions.Length} questions are shown.";
        }
    }

    public static IEnumerable<Block> Of(StudyResult study) =>
        Ranking.Questions(study).Take(MostQuestions).SelectMany(question => Blocks(study, question.Key, [.. question]));

    private static IEnumerable<Block> Blocks(StudyResult study, string question, CaseResult[] candidates)
    {
        var words = new SizingWords(study, candidates);
        if (question.Length > 0)
        {
            yield return new Heading(question);
            yield return new Paragraph(words.Question());
        }

        if (
            FrontierChart.Of(candidates, study.Study.Points[candidates[0].Case.Point].Requirements.Rate ?? 0) is
            { } chart
        )
        {
            yield return chart;
            yield return new Paragraph(
                "The frontier is the cheapest candidate that passes as the rate rises. "
                    + "One that fails above the dashed line fails on something else, such as space. "
                    + "One that was ruled out or stopped has no rate, and is only in the table."
            );
        }

        Column<CaseResult> number = new(">#", result => $"{words.Number(result)}");
        Sheet[] tables =
        [
            ComparisonSection.Table(
                candidates,
                [number, .. SizingView.Choices(study), new("what falls short", SizingWords.Shortfalls)]
            ),
            ComparisonSection.Table(
                [.. candidates.Where(result => result.Phase.Metrics.Count > 0)],
                [number, .. SizingView.Choices(study).SkipLast(2), .. SizingView.Figures]
            ),
        ];
        foreach (
            Block block in tables
                .Where(table => table.Rows.Count > 0)
                .SelectMany(ComparisonSection.Capped)
                .Concat(SizingView.Frontier(candidates, words))
        )
        {
            yield return block;
        }
    }
}
