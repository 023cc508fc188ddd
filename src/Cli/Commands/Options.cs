using System.ComponentModel;
using IndexSim.Studies;
using Spectre.Console;
using Spectre.Console.Cli;

namespace IndexSim.Cli;

internal class OutputOptions : CommandSettings
{
    [CommandOption("-o|--output <FILE>")]
    [Description("Write to a file in place of standard output.")]
    public string? Output { get; init; }
}

internal class FormatOptions : OutputOptions
{
    private static readonly string[] Formats = ["table", "json", "csv", "markdown"];

    [CommandOption("-f|--format <FORMAT>")]
    [Description("table, json, csv or markdown. By default the output file's extension decides, or else table.")]
    public string? FormatName { get; init; }

    public OutputFormat Format => Parse(FormatName ?? Path.GetExtension(Output)?.TrimStart('.')) ?? OutputFormat.Table;

    public override ValidationResult Validate() =>
        FormatName is null || Parse(FormatName) is not null ? base.Validate()
        : ValidationResult.Error($"There is no format \"{FormatName}\". {Spelling.Suggest(FormatName, Formats)}");

    private static OutputFormat? Parse(string? name) =>
        name == "md" ? OutputFormat.Markdown : Array.IndexOf(Formats, name?.ToLowerInvariant()) is >= 0 and var index ? (OutputFormat)index : null;
}

internal class ScenarioOptions : FormatOptions
{
    [CommandOption("-s|--set <PATH=VALUE>")]
    [Description("Override a key, as in --set host.cache=8GiB. May be repeated.")]
    public string[] Overrides { get; init; } = [];
}

internal class RunningOptions : ScenarioOptions
{
    [CommandOption("-j|--jobs <N>")]
    [Description("Cases to run at once. By default, one for each core.")]
    public int? JobCount { get; init; }

    public int Jobs => JobCount ?? Environment.ProcessorCount;

    public override ValidationResult Validate() => Jobs >= 1 ? base.Validate() : ValidationResult.Error("--jobs must be 1 or more.");
}
