using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Scenarios;

/// <summary>Where one value lies in a scenario, with each item of a list by its number: engines, 0, fanout.</summary>
internal sealed class Place(params IReadOnlyList<string> keys)
{
    /// <summary>A run has one length, which is written under either of these keys.</summary>
    public static string[] Lengths { get; } = ["operations", "duration"];

    public IReadOnlyList<string> Keys => keys;

    public Place Inner(string key) => new([.. keys, key]);

    public static bool IsLength(string key) => Lengths.Any(length => Spelling.Same(length, key));

    /// <summary>Whether another place is this one, or lies within it.</summary>
    public bool Holds(Place other) => other.Keys.Count >= keys.Count && keys.Zip(other.Keys).All(AreSame);

    /// <summary>Whether a value that is put here says what is at another place.</summary>
    public bool Gives(Place other, Node value)
    {
        if (!Holds(other))
        {
            return false;
        }

        Node? within = value;
        foreach (string key in other.Keys.Skip(keys.Count))
        {
            bool isNumber = int.TryParse(key, out int number);
            within = isNumber ? within?.AsList().ElementAtOrDefault(number) : within?.AsComponent()[key];
        }

        return within is not null;
    }

    private static bool AreSame((string First, string Second) pair) =>
        Spelling.Same(pair.First, pair.Second) || (IsLength(pair.First) && IsLength(pair.Second));
}
