using System.ComponentModel;
using Spectre.Console.Cli;

namespace IndexSim.Cli.Commands;

/// <summary>The options of a command that can write a report beside its usual output.</summary>
internal interface IReportOptions
{
    const string Template = "--report <FILE>";
    const string Help = "Also write the results as one HTML page.";

    string? Report { get; }
}

internal class ReportingOptions : RunningOptions, IReportOptions
{
    [CommandOption(IReportOptions.Template)]
    [Description(IReportOptions.Help)]
    public string? Report { get; init; }
}
