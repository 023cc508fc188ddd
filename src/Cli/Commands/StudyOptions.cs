using System.ComponentModel;
using IndexSim.Cli.Output;
using IndexSim.Studies;
using Spectre.Console;
using Spectre.Console.Cli;

namespace IndexSim.Cli.Commands;

internal class StudyOptions : ReportingOptions
{
    [CommandArgument(0, "<FILE>")]
    [Description("A scenario file, a bundled scenario's name or a saved JSON result.")]
    public string File { get; init; } = "";

    [CommandOption("--shard <I/N>")]
    [Description("Run only part I of N, counted from 1, and print JSON. \"indexsim merge\" joins the parts.")]
    public string? ShardText { get; init; }

    public Shard? Shard => ShardText is null ? null : Shard.Parse(ShardText);

    protected override OutputFormat UsualFormat => Shard is null ? OutputFormat.Table : OutputFormat.Json;

    public override ValidationResult Validate() =>
        ShardText is null || Shard is not null
            ? base.Validate()
            : ValidationResult.Error("Write --shard I/N, with I from 1 to N and N up to 10,000, as in --shard 2/8.");
}
