using System.Xml.Linq;

namespace IndexSim.Tests;

public class ArchitectureTests
{
    private static readonly Dictionary<string, string[]> Allowed = new()
    {
        ["Core"] = [],
        ["Host"] = ["Core"],
        ["Workloads"] = ["Core"],
        ["Models"] = ["Core"],
        ["Devices"] = ["Core"],
        ["Studies"] = ["Core", "Devices", "Host", "Models", "Workloads"],
        ["Cli"] = ["Studies"],
    };

    [Fact]
    public void Each_project_references_only_the_layers_below_it()
    {
        static string Layer(string project) => Path.GetFileNameWithoutExtension(project).Split('.')[^1];
        Dictionary<string, string[]> actual = Directory
            .GetFiles(Path.Combine(Shell.Repository, "src"), "*.csproj", SearchOption.AllDirectories)
            .ToDictionary(Layer, project =>
                XDocument
                    .Load(project)
                    .Descendants("ProjectReference")
                    .Select(reference => Layer(reference.Attribute("Include")!.Value))
                    .Order()
                    .ToArray()
            );

        Assert.Equal(Allowed, actual);
    }
}
