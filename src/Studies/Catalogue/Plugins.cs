using System.Reflection;
using IndexSim.Core.Workloads;

namespace IndexSim.Studies;

/// <summary>
/// Loads other people's models, devices and workloads. Only a caller can ask for that: nothing in a scenario does.
/// </summary>
public static class Plugins
{
    /// <summary>
    /// A registry of everything built in, and each type in these assemblies that has a
    /// <see cref="Core.ComponentAttribute"/>.
    /// </summary>
    /// <exception cref="InputException">A file is not a plug-in, or does not fit this version.</exception>
    public static Registry Load(IEnumerable<string> paths)
    {
        var registry = new Registry();
        foreach (string path in paths.DistinctBy(path => File.Exists(path) ? Path.GetFullPath(path) : path))
        {
            Add(registry, path);
        }

        return registry;
    }

    private static void Add(Registry registry, string path)
    {
        var origin = new Origin(path);
        if (!File.Exists(path))
        {
            throw new InputException(origin, "There is no such plug-in file.");
        }

        FilesRead.Add(path);
        int added;
        try
        {
            added = registry.Add(Assembly.LoadFrom(path));
        }
        catch (BadImageFormatException)
        {
            throw new InputException(origin, "This is not a .NET class library.");
        }
        catch (Exception error)
            when (error is IOException or TypeLoadException or MissingMemberException or ArgumentException)
        {
            throw new InputException(origin, $"Cannot use this plug-in. {error.Message}");
        }

        if (added == 0)
        {
            throw new InputException(origin, "No public type in this plug-in has a [Component] attribute.");
        }
    }
}
