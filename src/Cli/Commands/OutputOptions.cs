using System.ComponentModel;
using IndexSim.Studies;
using Spectre.Console.Cli;

namespace IndexSim.Cli.Commands;

internal class OutputOptions : CommandSettings
{
    [CommandOption("-o|--output <FILE>")]
    [Description("Write to a file in place of standard output.")]
    public string? Output { get; init; }

    [CommandOption("--plugin <FILE>")]
    [Description("Load the engines, policies, devices and workloads in a .NET class library. May be repeated.")]
    public string[] PluginFiles { get; init; } = [];

    public Registry Registry => field ??= Plugins.Load(PluginFiles);
}
