using IndexSim.Core;

namespace IndexSim.Workloads.Keys;

/// <summary>Draws one of a few things in proportion to their weights.</summary>
internal sealed class WeightedChoice
{
    private readonly double[] _cumulativeShares;
    private readonly RandomStream _random;

    public WeightedChoice(IEnumerable<double> weights, RandomStream random)
    {
        double[] all = [.. weights];
        double total = all.Sum();
        double sum = 0;
        _cumulativeShares = new double[all.Length];
        for (int i = 0; i < all.Length; i++)
        {
            sum += all[i];
            _cumulativeShares[i] = sum / total;
        }

        _random = random;
    }

    public int Next() => _cumulativeShares.Length <= 1 ? 0 : ChoiceAt(_random.NextShare());

    /// <summary>The choice so many draws from now, with 0 as the last one made.</summary>
    public int Peek(int draws) => _cumulativeShares.Length <= 1 ? 0 : ChoiceAt(_random.PeekShare(draws));

    // It counts without a branch, since a draw cannot be predicted.
    private int ChoiceAt(double draw)
    {
        int choice = 0;
        foreach (double share in _cumulativeShares.AsSpan(..^1))
        {
            choice += draw >= share ? 1 : 0;
        }

        return choice;
    }
}
