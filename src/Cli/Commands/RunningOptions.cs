using System.ComponentModel;
using Spectre.Console;
using Spectre.Console.Cli;

namespace IndexSim.Cli.Commands;

internal class RunningOptions : ScenarioOptions
{
    [CommandOption("-j|--jobs <N>")]
    [Description("Cases to run at once. By default, one for each core.")]
    public int? JobCount { get; init; }

    public int Jobs => JobCount ?? Environment.ProcessorCount;

    public override ValidationResult Validate() =>
        Jobs >= 1 ? base.Validate() : ValidationResult.Error("--jobs must be 1 or more.");
}
