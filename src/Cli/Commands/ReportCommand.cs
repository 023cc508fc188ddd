using System.ComponentModel;
using IndexSim.Cli.Output;
using IndexSim.Reports.Html;
using IndexSim.Studies;
using Spectre.Console.Cli;

namespace IndexSim.Cli.Commands;

internal sealed class ReportCommand(Terminal terminal) : Command<ReportCommand.Options>
{
    public override int Execute(CommandContext context, Options settings, CancellationToken cancellationToken)
    {
        var destination = new Destination(terminal, settings.Output);
        destination.Write(ReportPage.Of(Load(settings.File, settings.Registry)));
        return ExitCode.Done;
    }

    private static StudyResult Load(string file, Registry registry)
    {
        try
        {
            return StudyResult.Load(file, registry);
        }
        catch (InputException) when (IsScenario(file, registry))
        {
            throw new InputException(
                new Origin(file),
                "This is a scenario, and a report is made from a result. "
                    + $"Use \"indexsim run {file} --report report.html\"."
            );
        }
    }

    // A damaged result may still hold a sound scenario, which Study.Load would find in it.
    private static bool IsScenario(string file, Registry registry)
    {
        try
        {
            Study.Load(file, registry: registry);
            return !File.Exists(file) || !File.ReadAllText(file).Contains("\"results\"", StringComparison.Ordinal);
        }
        catch (InputException)
        {
            return false;
        }
    }

    internal sealed class Options : OutputOptions
    {
        [CommandArgument(0, "<FILE>")]
        [Description("A JSON result of run, forecast, tune, size or merge.")]
        public string File { get; init; } = "";
    }
}
