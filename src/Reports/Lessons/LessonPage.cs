using System.Globalization;
using System.Text.RegularExpressions;
using IndexSim.Studies.Teaching;
using Markdig;
using Markdig.Syntax;

namespace IndexSim.Reports.Lessons;

/// <summary>A command of a lesson, and the part of its output that the lesson shows.</summary>
public sealed record Example(string Command, IReadOnlyList<string> Output);

/// <summary>Some paragraphs, and the example that follows them if there is one.</summary>
public sealed record Passage(IReadOnlyList<string> Paragraphs, Example? Example);

/// <summary>
/// A lesson's Markdown, taken apart for the terminal and the laboratory. Paragraphs are plain text, with code between
/// backticks.
/// </summary>
public sealed partial class LessonPage
{
    private readonly string _text;
    private readonly Dictionary<string, List<Block>> _sections = new() { [""] = [] };

    public LessonPage(Lesson lesson)
    {
        Lesson = lesson;
        _text = lesson.Text;
        List<Block> section = _sections[""];
        foreach (Block block in Markdown.Parse(_text))
        {
            if (block is HeadingBlock { Level: 2 })
            {
                _sections[TextOf(block).TrimStart('#', ' ')] = section = [];
            }
            else
            {
                section.Add(block);
            }
        }
    }

    public Lesson Lesson { get; }

    public IReadOnlyList<string> Introduction => ParagraphsOf("");

    public string Question => ParagraphsOf("Predict").Single();

    public IReadOnlyList<string> Choices =>
        [.. _sections["Predict"].OfType<ListBlock>().Single().Descendants<ParagraphBlock>().Select(TextOf)];

    /// <summary>The number of the right choice, from 1.</summary>
    public int RightChoice => int.Parse(Verdict().Match(_text).Groups[1].Value, CultureInfo.InvariantCulture);

    /// <summary>What follows the sentence that names the right choice.</summary>
    public IReadOnlyList<Passage> Explanation
    {
        get
        {
            List<Passage> passages = [];
            List<string> paragraphs = [];
            string? command = null;
            foreach (Block block in _sections["What happens"].Skip(1))
            {
                switch (block)
                {
                    case FencedCodeBlock { Info: "sh" } code:
                        command = code.Lines.ToString();
                        break;
                    case FencedCodeBlock output:
                        passages.Add(
                            new Passage(paragraphs, new Example(command!, output.Lines.ToString().Split('\n')))
                        );
                        paragraphs = [];
                        break;
                    default:
                        paragraphs.Add(TextOf(block));
                        break;
                }
            }

            return [.. passages, new Passage(paragraphs, null)];
        }
    }

    public IReadOnlyList<string> Exercise => ParagraphsOf("Exercise");

    public IReadOnlyList<string> Answer => ParagraphsOf("Answer");

    /// <summary>What to tell a student who has made a prediction, or none.</summary>
    public string Response(int? choice) =>
        choice == RightChoice
            ? $"You are right. {Choices[RightChoice - 1]}"
            : $"The answer is number {RightChoice}. {Choices[RightChoice - 1]}";

    [GeneratedRegex(@"The answer is number (\d)\.")]
    private static partial Regex Verdict();

    private string[] ParagraphsOf(string section) => [.. _sections[section].OfType<ParagraphBlock>().Select(TextOf)];

    private string TextOf(Block block) => _text.Substring(block.Span.Start, block.Span.Length).ReplaceLineEndings(" ");
}
