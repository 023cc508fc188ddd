using System.Text;
using IndexSim.Studies.Monitoring;

namespace IndexSim.Studies.Reference;

/// <summary>Commented scenarios to start from.</summary>
public static class ScenarioTemplate
{
    /// <summary>
    /// The text of a bundled scenario, or of one that uses an engine, device or workload with its defaults written out.
    /// A name such as <c>capture-mysql</c> gives a script that gathers a server's monitoring output.
    /// </summary>
    /// <exception cref="InputException">Nothing has this name.</exception>
    public static string For(string name, Registry registry)
    {
        if (Bundle.FindScenario(name) is { } bundled)
        {
            return bundled.Text;
        }

        if (CaptureScripts.Find(name) is { } script)
        {
            return script;
        }

        Component component = registry.Find(name)
            ?? throw ScenarioReference.UnknownName(name, registry, [.. CaptureScripts.Names]);
        return Around(component);
    }

    private static string Around(Component component)
    {
        string entry = Entry(component);
        string section = component.Kind switch
        {
            ComponentKind.Engine => $"\"engines\": [{entry}]",
            ComponentKind.Device => $"\"devices\": [{entry}]",
            _ => $"\"workload\": {entry}",
        };
        return $"// {component.Description}.\n{{\n  \"data\": {{ \"rows\": \"1M\" }},\n  {section}\n}}\n";
    }

    private static string Entry(Component component)
    {
        var text = new StringBuilder($"{{\n    \"type\": \"{component.Name}\"");
        object defaults = component.Defaults();
        foreach (Setting setting in Setting.Of(component.SettingsType))
        {
            if (setting.Written(defaults) is { } value)
            {
                string comment = $"// {ScenarioReference.Meaning(setting)}";
                string member = $"\"{setting.Key}\": {value.ToJsonString()}";
                text.Append(",\n\n    ").Append(comment).Append("\n    ").Append(member);
            }
        }

        return text.Append("\n  }").ToString();
    }
}
