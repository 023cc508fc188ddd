using System.ComponentModel;
using IndexSim.Cli.Commands;
using IndexSim.Cli.Output;
using IndexSim.Referee.Playing;
using IndexSim.Studies;
using Spectre.Console.Cli;

namespace IndexSim.Referee.Commands;

internal class ScenarioFileOptions : ScenarioOptions
{
    [CommandArgument(0, "<FILE>")]
    [Description("A scenario file, or a bundled scenario's name.")]
    public string File { get; init; } = "";

    public Study Load(Terminal terminal) => PlayableStudy.Load(File, [.. Assignments], Registry, terminal.Warn);
}
