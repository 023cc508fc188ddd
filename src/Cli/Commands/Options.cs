using System.ComponentModel;
using System.Globalization;
using System.Text.Json.Nodes;
using IndexSim.Studies;
using Spectre.Console;
using Spectre.Console.Cli;

namespace IndexSim.Cli;

internal class OutputOptions : CommandSettings
{
    [CommandOption("-o|--output <FILE>")]
    [Description("Write to a file in place of standard output.")]
    public string? Output { get; init; }

    [CommandOption("--plugin <FILE>")]
    [Description("Load the models, devices and workloads in a .NET class library. May be repeated.")]
    public string[] PluginFiles { get; init; } = [];

    public Registry Registry => field ??= Plugins.Load(PluginFiles);
}

internal class FormatOptions : OutputOptions
{
    private static readonly string[] Formats = ["table", "json", "csv", "markdown"];

    [CommandOption("-f|--format <FORMAT>")]
    [Description("table, json, csv or markdown. By default the output file's extension decides, or else table.")]
    public string? FormatName { get; init; }

    public OutputFormat Format => Parse(FormatName ?? Path.GetExtension(Output)?.TrimStart('.')) ?? UsualFormat;

    protected virtual OutputFormat UsualFormat => OutputFormat.Table;

    public override ValidationResult Validate() =>
        FormatName is null || Parse(FormatName) is not null
            ? base.Validate()
            : ValidationResult.Error($"There is no format \"{FormatName}\". {Spelling.Suggest(FormatName, Formats)}");

    private static OutputFormat? Parse(string? name) =>
        name?.ToLowerInvariant() switch
        {
            "table" => OutputFormat.Table,
            "json" => OutputFormat.Json,
            "csv" => OutputFormat.Csv,
            "markdown" => OutputFormat.Markdown,
            _ => name == "md" ? OutputFormat.Markdown : null,
        };
}

internal class ScenarioOptions : FormatOptions
{
    [CommandOption("-s|--set <PATH=VALUE>")]
    [Description("Override a key, as in --set host.cache=8GiB. May be repeated.")]
    public string[] Overrides { get; init; } = [];

    [CommandOption("--sweep <PATH=VALUES>")]
    [Description(
        "Try a list or a range, as in --sweep engines.fanout=4,8,16 or --sweep host.cache=1GiB..64GiBx2. "
            + "May be repeated."
    )]
    public string[] Sweeps { get; init; } = [];

    /// <summary>The overrides and the sweeps, each as path=value.</summary>
    public IEnumerable<string> Assignments => Overrides.Concat(Sweeps.Select(Axis));

    private static string Axis(string sweep)
    {
        string[] sides = sweep.Split('=', 2, StringSplitOptions.TrimEntries);
        if (sides is not [{ Length: > 0 } path, { Length: > 0 } list])
        {
            throw new InputException(
                new Origin("--sweep"),
                $"Cannot use \"{Spelling.Shorten(sweep)}\". Write path=values, as in --sweep engines.fanout=4,8,16."
            );
        }

        bool isJson = list is ['[' or '{', ..];
        if (isJson)
        {
            return $"sweep.{sweep}";
        }

        string[] values = list.Split(',', StringSplitOptions.TrimEntries | StringSplitOptions.RemoveEmptyEntries);
        bool hasGroupOfThousands = values.Any(value => value is ['0', >= '0' and <= '9', ..]);
        if (hasGroupOfThousands)
        {
            throw new InputException(
                new Origin("--sweep"),
                "Commas separate the values here, so write 1M or 1000000 in place of 1,000,000."
            );
        }

        var json = new JsonArray([.. values.Select(Value)]);
        return $"sweep.{path}={json.ToJsonString()}";
    }

    private static JsonNode Value(string text)
    {
        if (text is "true" or "false")
        {
            return text == "true";
        }

        bool isNumber = decimal.TryParse(text, NumberStyles.Float, CultureInfo.InvariantCulture, out decimal number);
        return isNumber ? number : text;
    }
}

internal class RunningOptions : ScenarioOptions
{
    [CommandOption("-j|--jobs <N>")]
    [Description("Cases to run at once. By default, one for each core.")]
    public int? JobCount { get; init; }

    public int Jobs => JobCount ?? Environment.ProcessorCount;

    public override ValidationResult Validate() =>
        Jobs >= 1 ? base.Validate() : ValidationResult.Error("--jobs must be 1 or more.");
}

/// <summary>The options of a command that can write a report beside its usual output.</summary>
internal interface IReportOptions
{
    const string Template = "--report <FILE>";
    const string Help = "Also write the results as one HTML page, with charts.";

    string? Report { get; }
}

internal class ReportingOptions : RunningOptions, IReportOptions
{
    [CommandOption(IReportOptions.Template)]
    [Description(IReportOptions.Help)]
    public string? Report { get; init; }
}
