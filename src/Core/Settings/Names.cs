using System.Text.Json;

namespace IndexSim.Core;

/// <summary>How C# names are spelled in scenarios and results: keys in camel case, choices with dashes.</summary>
public static class Names
{
    public static string Camel(string name) => JsonNamingPolicy.CamelCase.ConvertName(name);

    public static string Dashed<T>(T choice)
        where T : Enum => JsonNamingPolicy.KebabCaseLower.ConvertName(choice.ToString());
}
