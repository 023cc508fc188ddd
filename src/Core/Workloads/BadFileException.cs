namespace IndexSim.Core;

/// <summary>
/// A file that a workload reads cannot be used. <paramref name="line"/> is 0 if no one line is at fault.
/// </summary>
public sealed class BadFileException(string path, int line, string message) : Exception(message)
{
    public string Path => path;

    public int Line => line;
}
