using System.ComponentModel;
using IndexSim.Cli.Output;
using IndexSim.Studies;
using Spectre.Console.Cli;

namespace IndexSim.Cli.Commands;

internal sealed class MergeCommand(Terminal terminal) : Command<MergeCommand.Options>
{
    public override int Execute(CommandContext context, Options settings, CancellationToken cancellationToken)
    {
        StudyResult result = StudyResult.Merge(settings.Files, settings.Registry);
        var output = new ResultOutput(terminal, settings);
        return output.Write(result);
    }

    internal sealed class Options : FormatOptions, IReportOptions
    {
        [CommandArgument(0, "<FILE>")]
        [Description("The JSON results of all the parts of a run that --shard split, in any order.")]
        public string[] Files { get; init; } = [];

        [CommandOption(IReportOptions.Template)]
        [Description(IReportOptions.Help)]
        public string? Report { get; init; }
    }
}
