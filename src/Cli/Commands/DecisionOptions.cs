using System.ComponentModel;
using Spectre.Console;
using Spectre.Console.Cli;

namespace IndexSim.Cli.Commands;

/// <summary>The options of a command whose answer someone has to sign for.</summary>
internal class DecisionOptions : StudyOptions
{
    [CommandOption("--memo <FILE>")]
    [Description("Also write the decision as one printable HTML page, in plain words.")]
    public string? Memo { get; init; }

    public override ValidationResult Validate() =>
        Memo is not null && ShardText is not null
            ? ValidationResult.Error("A shard has only a part of the answer, so it takes no --memo.")
            : base.Validate();
}
