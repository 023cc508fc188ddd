using System.Text.Json;
using System.Text.Json.Nodes;

namespace IndexSim.Tests.Laws;

internal static class Variation
{
    /// <summary>Gives up to <paramref name="most"/> of a pool's keys one of their values each.</summary>
    public static JsonObject Vary(this Dice dice, JsonObject settings, KeyPool pool, int most)
    {
        foreach ((string key, object[] values) in dice.Several(pool, dice.Between(0, most)))
        {
            settings[key] = JsonSerializer.SerializeToNode(dice.OneOf(values));
        }

        return settings;
    }
}
