using System.ComponentModel;
using IndexSim.Studies;
using Spectre.Console.Cli;

namespace IndexSim.Cli;

internal sealed class LessonCommand(Terminal terminal) : Command<LessonCommand.Options>
{
    public override int Execute(CommandContext context, Options settings, CancellationToken cancellationToken)
    {
        // A page's file is named like 3-fanout, and its first line is like "# 3. Fanout".
        Lesson[] lessons =
        [
            .. Bundle
                .Under("lessons/")
                .Select(page => new Lesson(page.Path.Split('-')[0], page.Path.Split('-', 2)[1], page.Text)),
        ];
        using var destination = new Destination(terminal, settings.Output);
        if (settings.Name is not { } name)
        {
            Sheet table = Columns.Table(
                lessons,
                new(">#", lesson => lesson.Number),
                new("name", lesson => lesson.Name),
                new("lesson", lesson => lesson.Text.Split('\n')[0].Split(". ", 2)[1])
            );
            destination.Write(
                new Document(
                    [
                        table,
                        new Paragraph(
                            "\"indexsim lesson 1\" prints the first: "
                                + "a question, commands that answer it, and an exercise."
                        ),
                    ],
                    []
                ),
                OutputFormat.Table
            );
            return ExitCode.Done;
        }

        destination.Write(
            Array
                .Find(lessons, lesson =>
                    new[] { lesson.Number, lesson.Name, $"{lesson.Number}-{lesson.Name}" }.Any(known =>
                        Spelling.Same(known, name)
                    )
                )
                ?.Text
                ?? throw new InputException(
                    new Origin(name),
                    $"There is no such lesson. {Spelling.Suggest(name, lessons.Select(lesson => lesson.Name))}"
                )
        );
        return ExitCode.Done;
    }

    internal sealed class Options : OutputOptions
    {
        [CommandArgument(0, "[NAME]")]
        [Description("A lesson's number or name.")]
        public string? Name { get; init; }
    }

    private sealed record Lesson(string Number, string Name, string Text);
}
