namespace IndexSim.Studies.Monitoring;

/// <summary>The shell scripts that gather a server's monitoring output, which <c>indexsim new</c> prints.</summary>
internal static class CaptureScripts
{
    private const string Prefix = "capture-";

    // Each engine's script defines a function, and this one calls it beside the host's own tools.
    private const string Ending = "host";

    public static IEnumerable<string> Names =>
        Bundle.Under("scripts/").Where(file => file.Path != Ending).Select(file => Prefix + file.Path);

    /// <summary>The script with a name such as <c>capture-mysql</c>, or null if there is none.</summary>
    public static string? Find(string name)
    {
        if (Names.FirstOrDefault(known => Spelling.Same(known, name)) is not { } found)
        {
            return null;
        }

        Dictionary<string, string> scripts = Bundle.Under("scripts/").ToDictionary();
        return (scripts[found[Prefix.Length..]] + scripts[Ending]).ReplaceLineEndings("\n");
    }
}
