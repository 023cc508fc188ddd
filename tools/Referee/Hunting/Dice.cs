using IndexSim.Core;

namespace IndexSim.Referee.Hunting;

/// <summary>Random choices for building a scenario.</summary>
internal sealed class Dice(RandomStream random)
{
    public bool Chance(double share) => random.NextShare() < share;

    public int Between(int least, int most) => least + (int)random.NextBelow(most - least + 1);

    /// <summary>A number of which each doubling is as likely as any other.</summary>
    public double Spread(double least, double most) => least * Math.Pow(most / least, random.NextShare());

    public T OneOf<T>(params IReadOnlyList<T> choices) => choices[Between(0, choices.Count - 1)];

    public T[] Several<T>(IEnumerable<T> choices, int count) =>
        [.. choices.OrderBy(_ => random.NextShare()).Take(count)];
}
