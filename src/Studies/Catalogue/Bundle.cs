using System.Reflection;

namespace IndexSim.Studies;

/// <summary>The scenarios, presets and lessons that are embedded in this assembly.</summary>
public static class Bundle
{
    public static IEnumerable<BundledScenario> Scenarios =>
        Under("scenarios/")
            .Select(file => new BundledScenario(
                Path.GetFileName(file.Path),
                file.Path[..Math.Max(0, file.Path.LastIndexOf('/'))],
                file.Text
            ));

    public static BundledScenario? FindScenario(string name) =>
        Scenarios.FirstOrDefault(scenario => Spelling.Same(scenario.Name, name));

    internal static IEnumerable<(string Path, string Text)> Under(string folder)
    {
        Assembly assembly = typeof(Bundle).Assembly;
        IEnumerable<string> names = assembly
            .GetManifestResourceNames()
            .Where(name => name.StartsWith(folder, StringComparison.Ordinal));
        foreach (string name in names.Order(StringComparer.Ordinal))
        {
            using var reader = new StreamReader(assembly.GetManifestResourceStream(name)!);
            yield return (name[folder.Length..].Replace('\\', '/'), reader.ReadToEnd());
        }
    }
}
