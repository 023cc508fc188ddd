using System.ComponentModel;
using System.Text;
using IndexSim.Studies;
using Spectre.Console.Cli;

namespace IndexSim.Cli;

internal sealed class NewCommand(Terminal terminal) : Command<NewCommand.Options>
{
    public static InputException Unknown(string name, Registry registry, IEnumerable<string> otherNames) =>
        new(
            new Origin(name),
            "Nothing has this name. "
                + Spelling.Suggest(
                    name,
                    [
                        .. registry.Components.Select(component => component.Name),
                        .. Bundle.Scenarios.Select(scenario => scenario.Name),
                        .. otherNames,
                    ]
                )
        );

    public override int Execute(CommandContext context, Options settings, CancellationToken cancellationToken)
    {
        Registry registry = settings.Registry;
        string text = Bundle.FindScenario(settings.Name)?.Text
            ?? Around(registry.Find(settings.Name) ?? throw Unknown(settings.Name, registry, []));
        if (settings.Output is { } path && new FileInfo(path) is { Exists: true, Length: > 0 })
        {
            throw new InputException(
                new Origin(path),
                "This file exists, and may be your work. Remove it, or choose another name."
            );
        }

        using var destination = new Destination(terminal, settings.Output);
        destination.Write(text);
        return ExitCode.Done;
    }

    // A scenario that uses one engine, device or workload, with each of its settings at its default.
    private static string Around(Studies.Component component)
    {
        bool isList = component.Kind != ComponentKind.Workload;
        string section = component.Kind switch
        {
            ComponentKind.Engine => "engines",
            ComponentKind.Device => "devices",
            _ => "workload",
        };
        var text = new StringBuilder(
            $"// {component.Description}.\n{{\n  \"data\": {{ \"rows\": \"1M\" }},\n  \"{section}\": "
                + $"{(isList ? "[" : "")}{{\n    \"type\": \"{component.Name}\""
        );
        object defaults = component.Defaults();
        foreach (
            Setting setting in Setting
                .Of(component.SettingsType)
                .Where(setting => setting.Written(defaults) is not null)
        )
        {
            text.Append(",\n\n    // ")
                .Append(CatalogueView.Meaning(setting))
                .Append("\n    \"")
                .Append(setting.Key)
                .Append("\": ")
                .Append(setting.Written(defaults)!.ToJsonString());
        }

        return text.Append(isList ? "\n  }]\n}\n" : "\n  }\n}\n").ToString();
    }

    internal sealed class Options : OutputOptions
    {
        [CommandArgument(0, "[NAME]")]
        [Description("A bundled scenario to copy, or an engine, device or workload to build one around.")]
        public string Name { get; init; } = "starter";
    }
}
