using IndexSim.Reports.Documents;

namespace IndexSim.Reports.Lessons;

/// <summary>A lesson in the terminal, in parts, so that a student can predict before the answer shows.</summary>
public static class LessonView
{
    public static Document Question(LessonPage page) =>
        Of([
            new Heading($"{page.Lesson.Number}. {page.Lesson.Title}"),
            .. Spaced(page.Introduction),
            new Heading("Predict"),
            new Paragraph(page.Question),
            new Facts([.. page.Choices.Select((choice, i) => ($"{i + 1}", choice))]),
        ]);

    /// <param name="page">The lesson.</param>
    /// <param name="choice">The student's prediction, if there is one.</param>
    /// <param name="showsAnswer">Whether to answer the exercise.</param>
    public static Document Rest(LessonPage page, int? choice, bool showsAnswer)
    {
        List<Block> blocks = [new Heading("What happens"), new Paragraph(page.Response(choice))];
        foreach (Passage passage in page.Explanation)
        {
            blocks.AddRange(Spaced(passage.Paragraphs));
            if (passage.Example is { } example)
            {
                blocks.Add(new Listing([$"$ {example.Command}", .. example.Output]));
            }
        }

        blocks.AddRange([new Heading("Exercise"), .. page.Exercise.Select(Plain)]);
        string hint = $"\"indexsim lesson {page.Lesson.Number} --answer\" shows the answer.";
        return Of([.. blocks, .. showsAnswer ? [new Heading("Answer"), .. page.Answer.Select(Plain)] : Spaced([hint])]);
    }

    private static Document Of(IReadOnlyList<Block> blocks) => new(blocks, []);

    private static Paragraph Plain(string text) => new(text.Replace('`', '"'));

    private static Block[] Spaced(IEnumerable<string> paragraphs) =>
        [.. paragraphs.Select(text => Plain(text) with { StandsApart = true })];
}
