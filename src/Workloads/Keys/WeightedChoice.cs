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

    public int Next()
    {
        int last = _cumulativeShares.Length - 1;
        if (last <= 0)
        {
            return 0;
        }

        double draw = _random.NextShare();
        int choice = 0;
        while (choice < last && draw >= _cumulativeShares[choice])
        {
            choice++;
        }

        return choice;
    }
}
