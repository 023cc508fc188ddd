namespace IndexSim.Tests;

/// <summary>
/// Holds text to a file that is kept in the repository. <c>scripts/update-golden.sh</c> rewrites those files.
/// </summary>
internal static class Snapshot
{
    private static readonly bool IsUpdating = Environment.GetEnvironmentVariable("INDEXSIM_UPDATE_GOLDEN") == "1";

    public static void Match(string path, string actual)
    {
        if (IsUpdating)
        {
            Directory.CreateDirectory(Path.GetDirectoryName(path)!);
            File.WriteAllText(path, actual);
            return;
        }

        const string Advice = "If that is intended, run scripts/update-golden.sh and review the diff.";
        Assert.True(File.Exists(path), $"{path} does not exist. {Advice}");
        string[] keptLines = File.ReadAllText(path).Split('\n');
        string[] actualLines = actual.Split('\n');
        int same = keptLines.AsSpan().CommonPrefixLength(actualLines);
        if (same < Math.Max(keptLines.Length, actualLines.Length))
        {
            string was = keptLines.ElementAtOrDefault(same) ?? "(the end)";
            string now = actualLines.ElementAtOrDefault(same) ?? "(the end)";
            Assert.Fail($"{path}:{same + 1} has changed. {Advice}\nwas: {was}\nnow: {now}");
        }
    }
}
