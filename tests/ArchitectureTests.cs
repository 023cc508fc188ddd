using System.Text.RegularExpressions;
using System.Xml.Linq;

namespace IndexSim.Tests;

public partial class ArchitectureTests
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
        ["Lab"] = ["Reports"],
        ["Cli"] = ["Lab", "Reports", "Studies"],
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
    public void The_properties_that_all_projects_share_open_them_only_to_tests_benchmarks_and_the_referee()
    {
        IEnumerable<string> friends = SourceFiles("Directory.Build.props")
            .SelectMany(file => Items(file, "InternalsVisibleTo"));

        Assert.Equal(["IndexSim.Speed", "IndexSim.Tests", "referee"], friends.Order());
    }

    [Fact]
    public void The_reports_need_no_terminal_library() =>
        Assert.DoesNotContain(typeof(Reports.Documents.Document).Assembly.GetReferencedAssemblies(), assembly =>
            assembly.Name!.StartsWith("Spectre", StringComparison.Ordinal)
        );

    [Fact]
    public void A_namespace_follows_its_folder_unless_the_file_has_a_released_type()
    {
        static string Expected(string path)
        {
            string[] folders = path.Split('/')[1..^1];
            return $"namespace IndexSim.{string.Join('.', DeclaresReleasedType(path) ? folders[..1] : folders)};";
        }

        // The entry point is top-level statements, which have no namespace.
        IEnumerable<string> files = CodeIn("src").Where(path => path != "src/Cli/Program.cs");

        Assert.All(files, path => Assert.Contains(Expected(path), Text(path)));
    }

    [Fact]
    public void Among_the_models_only_the_miniatures_compute_with_the_scale()
    {
        IEnumerable<string> folders = CodeIn("src/Models")
            .Where(path => UseOfScale().IsMatch(Text(path)))
            .Select(path => path.Split('/')[2]);

        Assert.Equal(["Miniatures"], folders.Distinct());
    }

    // The formatter cannot break a long string or comment.
    [Fact]
    public void No_line_is_over_120_columns()
    {
        IEnumerable<string> longLines =
            from path in CodeIn("src", "tests", "samples", "benchmarks", "tools")
            from line in Text(path).Split('\n').Index()
            where line.Item.Length > 120
            select $"{path}:{line.Index + 1}";

        Assert.Empty(longLines);
    }

    private static string[] SourceFiles(string pattern) =>
        Directory.GetFiles(Path.Combine(Shell.Repository, "src"), pattern, SearchOption.AllDirectories);

    private static string Layer(string project) => Path.GetFileNameWithoutExtension(project).Split('.')[^1];

    private static IEnumerable<string> Items(string file, string kind) =>
        XDocument.Load(file).Descendants(kind).Select(item => item.Attribute("Include")!.Value);

    private static IEnumerable<string> CodeIn(params string[] folders) =>
        from folder in folders
        from file in Directory.GetFiles(Path.Combine(Shell.Repository, folder), "*.cs", SearchOption.AllDirectories)
        let path = Path.GetRelativePath(Shell.Repository, file).Replace('\\', '/')
        where !path.Contains("/obj/", StringComparison.Ordinal)
        select path;

    private static string Text(string path) => File.ReadAllText(Path.Combine(Shell.Repository, path));

    private static bool DeclaresReleasedType(string path)
    {
        string project = path.Split('/')[1];
        string released = Path.Combine(Shell.Repository, "src", project, "PublicAPI.Shipped.txt");
        IEnumerable<string> types = PublicType()
            .Matches(Text(path))
            .Select(type => $"IndexSim.{project}.{type.Groups[1]}");
        return File.Exists(released)
            && File.ReadLines(released).Select(line => line.Split('<')[0]).Intersect(types).Any();
    }

    [GeneratedRegex(@"^public [\w ]*(?:class|struct|interface|enum|record) (\w+)", RegexOptions.Multiline)]
    private static partial Regex PublicType();

    [GeneratedRegex(@"\bScale\.|\.Scale\b|\bScale \w+[,)]")]
    private static partial Regex UseOfScale();
}
