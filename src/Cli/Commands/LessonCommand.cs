using System.ComponentModel;
using IndexSim.Cli.Output;
using IndexSim.Reports.Lessons;
using IndexSim.Reports.Reference;
using IndexSim.Studies.Teaching;
using Spectre.Console;
using Spectre.Console.Cli;

namespace IndexSim.Cli.Commands;

internal sealed class LessonCommand(Terminal terminal) : Command<LessonCommand.Options>
{
    public override int Execute(CommandContext context, Options settings, CancellationToken cancellationToken)
    {
        var destination = new Destination(terminal, settings.Output);
        if (settings.Name is { } name)
        {
            Teach(new LessonPage(Lesson.Named(name)), settings, destination);
        }
        else
        {
            destination.Write(CatalogueView.Lessons(), OutputFormat.Table);
        }

        return ExitCode.Done;
    }

    // Only a person at a terminal can be asked, so a pipe or a file gets the whole lesson.
    private void Teach(LessonPage page, Options settings, Destination destination)
    {
        string question = TextRenderer.Render(LessonView.Question(page)) + "\n";
        string Rest(int? choice) => TextRenderer.Render(LessonView.Rest(page, choice, settings.Answer));
        if (settings.Output is not null || settings.Answer || !terminal.Out.Profile.Capabilities.Interactive)
        {
            destination.Write(question + Rest(null));
            return;
        }

        destination.Write(question);
        var prompt = new TextPrompt<int>("Your prediction").AddChoices(Enumerable.Range(1, page.Choices.Count));
        destination.Write("\n" + Rest(terminal.Out.Prompt(prompt)));
    }

    internal sealed class Options : OutputOptions
    {
        [CommandArgument(0, "[NAME]")]
        [Description("A lesson's number or name.")]
        public string? Name { get; init; }

        [CommandOption("--answer")]
        [Description("Also show the answer to the exercise.")]
        public bool Answer { get; init; }
    }
}
