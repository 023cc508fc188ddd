using IndexSim.Referee.Engines;

namespace IndexSim.Tests;

public sealed class ServerTests : IDisposable
{
    private const string Name = "no-such-database-server";

    private readonly DirectoryInfo _folder = Directory.CreateTempSubdirectory("indexsim");

    public void Dispose() => _folder.Delete(recursive: true);

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void A_missing_server_says_how_to_install_it(bool leftLink)
    {
        if (leftLink)
        {
            File.CreateSymbolicLink(Path.Combine(_folder.FullName, Name), Path.Combine(_folder.FullName, "removed"));
        }

        var error = Assert.Throws<MissingProgramException>(() => Server.Find(Name, [_folder.FullName], "Install it."));

        Assert.Equal($"The program {Name} was not found. Install it.", error.Message);
    }
}
