using System.ComponentModel;
using IndexSim.Cli.Output;
using IndexSim.Reports.Experiments;
using IndexSim.Studies;
using IndexSim.Studies.Teaching;
using Spectre.Console.Cli;

namespace IndexSim.Cli.Commands;

internal sealed class StructuresCommand(Terminal terminal) : Command<StructuresCommand.Options>
{
    public override int Execute(CommandContext context, Options settings, CancellationToken cancellationToken)
    {
        IReadOnlyList<Call> calls = Read(string.Join(' ', settings.Calls));
        new Destination(terminal, settings.Output).Write(StructuresView.AsText(calls), settings.Format);
        return ExitCode.Done;
    }

    private static IReadOnlyList<Call> Read(string text)
    {
        try
        {
            return Call.ParseAll(text);
        }
        catch (FormatException error)
        {
            throw new InputException(new Origin("structures"), error.Message);
        }
    }

    internal sealed class Options : FormatOptions
    {
        [CommandArgument(0, "[CALLS]")]
        [Description("Puts, gets, deletes and scans with commas between them, as in: put 7, put 12, get 7")]
        public string[] Calls { get; init; } = [];
    }
}
