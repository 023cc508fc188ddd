using System.Globalization;
using System.Text.Json.Nodes;
using System.Text.RegularExpressions;
using IndexSim.Studies;

namespace IndexSim.Commands;

/// <summary>
/// Times each bundled scenario beside the same with ten times the rows, on drives ten times as large. Both run at the
/// automatic scale, since a stated one says how many rows are to be simulated.
/// </summary>
internal static partial class Tenfold
{
    private static readonly string[] Grown = ["rows", "capacity", "rawCapacity"];

    public static async Task Print(Tool tool, Func<string, bool> isWanted)
    {
        Console.WriteLine("| Scenario | Scale | Seconds | Scale, tenfold | Seconds, tenfold | Ratio |");
        Console.WriteLine("|---|---:|---:|---:|---:|---:|");
        foreach (BundledScenario bundled in Bundle.Scenarios.Where(one => isWanted($"{one.Folder}/{one.Name}")))
        {
            JsonObject scenario = Study.Load(bundled.Name, ["run.scale=auto"]).Resolved();
            scenario.Remove("expect");
            var larger = (JsonObject)scenario.DeepClone();
            Grow(larger, isGrown: false);

            (string Scale, double? Seconds)[] runs = await Task.WhenAll(Run(tool, scenario), Run(tool, larger));
            string cells = string.Join(" | ", runs.Select(run => $"{run.Scale} | {run.Seconds:0.0}"));
            Console.WriteLine($"| {bundled.Name} | {cells} | {runs[1].Seconds / runs[0].Seconds:0.0} |");
        }
    }

    private static async Task<(string Scale, double? Seconds)> Run(Tool tool, JsonObject scenario)
    {
        string file = Path.GetTempFileName();
        try
        {
            await File.WriteAllTextAsync(file, scenario.ToJsonString());
            long scale = Study.Load(file).Cases.Max(one => one.Spec.Scale.Factor);
            return ($"{scale:N0}", (await tool.Run("run", file, "--jobs", "1"))?.Seconds);
        }
        catch (InputException)
        {
            return ("refused", null);
        }
        finally
        {
            File.Delete(file);
        }
    }

    private static void Grow(JsonNode? node, bool isGrown)
    {
        switch (node)
        {
            case JsonObject members:
                foreach ((string key, JsonNode? value) in members.ToArray())
                {
                    Grow(value, Grown.Contains(key.Split('.')[^1]));
                }

                break;
            case JsonArray items:
                Array.ForEach([.. items], item => Grow(item, isGrown));
                break;
            case JsonValue when isGrown:
                node.ReplaceWith(LeadingNumber().Replace(node.ToString(), TimesTen));
                break;
        }
    }

    private static string TimesTen(Match number) => $"{10 * decimal.Parse(number.Value, CultureInfo.InvariantCulture)}";

    [GeneratedRegex("^[0-9.]+")]
    private static partial Regex LeadingNumber();
}
