using System.ComponentModel;
using System.Text.Json.Nodes;
using IndexSim.Studies;
using Spectre.Console.Cli;

namespace IndexSim.Cli;

internal sealed class CheckCommand(Terminal terminal) : Command<CheckCommand.Options>
{
    public override int Execute(CommandContext context, Options settings, CancellationToken cancellationToken)
    {
        Study study = Study.Load(settings.File, settings.Assignments, settings.Registry);
        using var destination = new Destination(terminal, settings.Output, settings.File);
        ResolvedValue[] values = [.. study.ResolvedValues()];
        string From(ResolvedValue value) =>
            value.From.StartsWith(settings.File + ":", StringComparison.Ordinal)
                ? $"line {value.From[(settings.File.Length + 1)..]}"
                : value.From;
        Block[] blocks =
        [
            new Sheet(
                ["key", "value", "from"],
                [.. values.Select(value => (IReadOnlyList<string>)[value.Path, value.Value, From(value)])]
            ),
            new Sheet(
                ["engine", "device", ">capacity", ">cache", ">scale"],
                [
                    .. study
                        .Cases.Select(one =>
                            (
                                one.Engine,
                                one.Device,
                                one.Spec.Capacity,
                                Cache: one.Spec.Host.CacheFor(one.Spec.Engine, one.Spec.Data),
                                one.Spec.Scale.Factor
                            )
                        )
                        .Distinct()
                        .Select(one =>
                            (IReadOnlyList<string>)
                                [
                                    one.Engine,
                                    one.Device,
                                    Figure.Bytes(one.Capacity),
                                    Figure.Bytes(one.Cache),
                                    $"{one.Factor}",
                                ]
                        ),
                ]
            ),
            new Paragraph($"{Figure.Count(study.Cases.Count, "case")}, ready to run."),
        ];
        destination.Write(new Document(blocks, study.Resolved, () => values.Select(value => new JsonObject
                {
                    ["key"] = value.Path,
                    ["value"] = value.Value,
                    ["from"] = value.From,
                })), settings.Format);
        foreach (string warning in study.Cases.SelectMany(one => one.Warnings).Distinct())
        {
            terminal.Warn(warning);
        }

        StudyRun.WarnIfLong(study, terminal);
        return ExitCode.Done;
    }

    internal sealed class Options : ScenarioOptions
    {
        [CommandArgument(0, "<FILE>")]
        [Description("A scenario file, or a bundled scenario's name.")]
        public string File { get; init; } = "";
    }
}
