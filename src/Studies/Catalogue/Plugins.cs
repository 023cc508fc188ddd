using System.Reflection;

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
            try
            {
                if (!File.Exists(path) || registry.Add(Assembly.LoadFrom(path)) == 0)
                {
                    throw new InputException(
                        new Origin(path),
                        File.Exists(path)
                            ? "No public type in this plug-in has a [Component] attribute."
                            : "There is no such plug-in file."
                    );
                }
            }
            catch (Exception error)
                when (error
                        is BadImageFormatException
                            or IOException
                            or TypeLoadException
                            or MissingMemberException
                            or ArgumentException
                )
            {
                throw new InputException(
                    new Origin(path),
                    error is BadImageFormatException
                        ? "This is not a .NET class library."
                        : $"Cannot use this plug-in. {error.Message}"
                );
            }
        }

        return registry;
    }
}
