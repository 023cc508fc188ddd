using System.Text.Json;
using System.Text.Json.Nodes;

namespace IndexSim.Tests.Laws;

/// <summary>Random choices for building a scenario.</summary>
internal sealed class Dice(RandomStream random)
{
    public bool Chance(double share) => random.NextShare() < share;

    public int Between(int least, int most) => least + (int)random.NextBelow(most - least + 1);

    public T OneOf<T>(params IReadOnlyList<T> choices) => choices[Between(0, choices.Count - 1)];

    public T[] Several<T>(IEnumerable<T> choices, int count) =>
        [.. choices.OrderBy(_ => random.NextShare()).Take(count)];

    /// <summary>Gives up to <paramref name="most"/> of a pool's keys one of their values each.</summary>
    public JsonObject Vary(JsonObject settings, KeyPool pool, int most)
    {
        foreach ((string key, object[] values) in Several(pool, Between(0, most)))
        {
            settings[key] = JsonSerializer.SerializeToNode(OneOf(values));
        }

        return settings;
    }
}
