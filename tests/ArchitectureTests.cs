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
        ["Reports"] = ["Studies"],
        ["Cli"] = ["Reports", "Studies"],
    };

    [Fact]
    public void Each_project_references_only_the_layers_below_it()
    {
        Dictionary<string, string[]> actual = SourceFiles("*.csproj")
            .ToDictionary(Layer, project => Items(project, "ProjectReference").Select(Layer).Order().ToArray());

        Assert.Equal(Allowed, actual);
    }

    [Fact]
    public void Only_the_host_shares_its_internals_and_only_with_studies()
    {
        IEnumerable<string> grants =
            from project in SourceFiles("*.csproj")
            from friend in Items(project, "InternalsVisibleTo")
            select $"{Layer(project)} to {friend}";

        Assert.Equal(["Host to IndexSim.Studies"], grants);
    }

    [Fact]
    public void The_properties_that_all_projects_share_open_them_only_to_tests_and_benchmarks()
    {
        IEnumerable<string> friends = SourceFiles("Directory.Build.props")
            .SelectMany(file => Items(file, "InternalsVisibleTo"));

        Assert.Equal(["IndexSim.Speed", "IndexSim.Tests"], friends.Order());
    }

    [Fact]
    public void The_reports_need_no_terminal_library() =>
        Assert.DoesNotContain(typeof(Reports.Document).Assembly.GetReferencedAssemblies(), assembly =>
            assembly.Name!.StartsWith("Spectre", StringComparison.Ordinal)
        );

    private static string[] SourceFiles(string pattern) =>
        Directory.GetFiles(Path.Combine(Shell.Repository, "src"), pattern, SearchOption.AllDirectories);

    private static string Layer(string project) => Path.GetFileNameWithoutExtension(project).Split('.')[^1];

    private static IEnumerable<string> Items(string file, string kind) =>
        XDocument.Load(file).Descendants(kind).Select(item => item.Attribute("Include")!.Value);
}
