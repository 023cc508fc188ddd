using System.Collections.Concurrent;
using IndexSim.Reports.Lessons;
using Markdig;

namespace IndexSim.Lab.Hosting;

/// <summary>What a lesson's command printed, with its answer as HTML in which no text has become markup.</summary>
internal sealed record LessonOutput(string Html, string Notes);

/// <summary>Runs the lessons' commands, each only once, since they print the same every time.</summary>
internal sealed class LessonRuns(CommandRunner commands, RunQueue queue)
{
    private static readonly MarkdownPipeline Tables = new MarkdownPipelineBuilder()
        .UsePipeTables()
        .DisableHtml()
        .Build();

    private readonly ConcurrentDictionary<string, LessonOutput> _done = [];

    public async Task<LessonOutput> Of(Example example, CancellationToken cancellation)
    {
        if (!_done.TryGetValue(example.Command, out LessonOutput? output))
        {
            Printed printed = await queue.Run(
                () => commands([.. example.Command.Split(' ')[1..], "--format", "markdown"], cancellation),
                cancellation
            );

            // A command that was stopped has printed only a part.
            cancellation.ThrowIfCancellationRequested();
            _done[example.Command] = output = new LessonOutput(Markdown.ToHtml(printed.Answer, Tables), printed.Notes);
        }

        return output;
    }
}
