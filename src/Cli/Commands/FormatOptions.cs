using System.ComponentModel;
using IndexSim.Cli.Output;
using IndexSim.Studies;
using Spectre.Console;
using Spectre.Console.Cli;

namespace IndexSim.Cli.Commands;

internal class FormatOptions : OutputOptions
{
    private static readonly string[] Formats = ["table", "json", "csv", "markdown"];

    [CommandOption("-f|--format <FORMAT>")]
    [Description("table, json, csv or markdown. By default the output file's extension decides, or else table.")]
    public string? FormatName { get; init; }

    public OutputFormat Format => Parse(FormatName) ?? OfExtension(Path.GetExtension(Output)) ?? UsualFormat;

    protected virtual OutputFormat UsualFormat => OutputFormat.Table;

    public override ValidationResult Validate() =>
        FormatName is null || Parse(FormatName) is not null
            ? base.Validate()
            : ValidationResult.Error($"There is no format \"{FormatName}\". {Spelling.Suggest(FormatName, Formats)}");

    private static OutputFormat? OfExtension(string? extension) =>
        extension?.ToLowerInvariant() is ".html" or ".htm" ? OutputFormat.Html : Parse(extension?.TrimStart('.'));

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
