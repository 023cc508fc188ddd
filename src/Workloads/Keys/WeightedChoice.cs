using IndexSim.Core;

namespace IndexSim.Workloads;

/// <summary>Draws one of a few things in proportion to their weights.</summary>
internal sealed class WeightedChoice
{
    private readonly double[] _cumulativeShares;
    private readonly RandomStream _random;

    public WeightedChoice(IEnumerable<double> weights, RandomStream random)
    {
        double[] all = [.. weights];
        _cumulativeShares = [.. all.Select((_, i) => all[..(i + 1)].Sum() / all.Sum())];
        _random = random;
    }

    public int Next()
    {
        int choice = 0;
        for (
            double draw = _cumulativeShares.Length > 1 ? _random.NextShare() : 0;
            choice < _cumulativeShares.Length - 1 && draw >= _cumulativeShares[choice];

        )
        {
            choice++;
        }

        return choice;
    }
}
