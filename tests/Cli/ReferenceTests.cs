using IndexSim.Reports.Reference;

namespace IndexSim.Tests;

/// <summary>Holds docs/reference to the declarations. <c>scripts/update-reference.sh</c> rewrites it.</summary>
public class ReferenceTests
{
    private static readonly bool IsUpdating = Environment.GetEnvironmentVariable("INDEXSIM_UPDATE_REFERENCE") == "1";
    private static readonly string Folder = Path.Combine(Shell.Repository, "docs", "reference");
    private static readonly Dictionary<string, string> Pages = ReferencePages.All(new Registry());

    public static TheoryData<string> PageNames => [.. Pages.Keys];

    [Theory]
    [MemberData(nameof(PageNames))]
    public void The_published_page_is_current(string name)
    {
        string path = Path.Combine(Folder, name);
        if (IsUpdating)
        {
            Directory.CreateDirectory(Folder);
            File.WriteAllText(path, Pages[name]);
        }

        Assert.True(File.Exists(path) && File.ReadAllText(path) == Pages[name], "Run scripts/update-reference.sh.");
    }

    [Fact]
    public void The_pages_have_every_line_that_the_schema_command_prints()
    {
        string[] printed = Shell.Run("schema", "--format", "markdown").Out.Split('\n');
        IEnumerable<string> published = Pages.Values.SelectMany(page => page.Split('\n'));

        Assert.Contains("### synonyms", printed);
        Assert.Empty(printed.Except(published));
    }
}
