using IndexSim.Studies.Running;

namespace IndexSim.Studies.Sizing;

/// <summary>
/// Finds the cheapest RAM and number of drives that pass. It takes the fewest drives that do with the least RAM, and
/// then sees whether more RAM can take the place of some of them for less.
/// </summary>
internal sealed class DriveSearch(Workshop shop)
{
    private readonly IReadOnlyList<int> _counts = shop.Counts;
    private readonly IReadOnlyList<long?> _memories = shop.Memories;

    /// <summary>
    /// If nothing passes, the most that may be bought, so that the result shows what still falls short.
    /// </summary>
    public Hardware Run()
    {
        // Too few drives are ruled out by a bound, at no cost.
        int first = Bisection.First(-1, _counts.Count - 1, count => !shop.IsTooSmall(At(0, count)));
        int least = 0;
        while (least < _memories.Count - 1 && shop.LacksMemory(At(least, first)))
        {
            least++;
        }

        int fewest = Bisection.First(
            first - 1,
            _counts.Count,
            count => shop.Passes(At(least, count)),
            (low, high) => Guess(least, low, high, first)
        );
        Hardware? best = fewest < _counts.Count ? At(least, fewest) : null;
        for (int count = fewest - 1; count >= first; count--)
        {
            double budget = best is null ? double.PositiveInfinity : shop.Price(best);
            int most = Enumerable
                .Range(0, _memories.Count)
                .LastOrDefault(memory => shop.Price(At(memory, count)) < budget);
            if (most <= least || !shop.Passes(At(most, count)))
            {
                // Fewer drives would leave more for RAM, but not enough to make up for both.
                break;
            }

            best = At(Bisection.First(least, most, memory => shop.Passes(At(memory, count))), count);
        }

        return best ?? At(_memories.Count - 1, _counts.Count - 1);
    }

    private Hardware At(int memory, int count) => shop.With(_memories[memory], _counts[count]);

    // Space, endurance and speed all grow about in step with the drives, so a miss says how many more it takes.
    private int Guess(int memory, int low, int high, int first)
    {
        if (low < first)
        {
            return first;
        }

        double factor = shop.Try(At(memory, low))?.Assessment.Findings.Max(finding => finding.FactorToPass) ?? 2;
        int enough = Enumerable
            .Range(0, _counts.Count)
            .FirstOrDefault(count => _counts[count] >= factor * _counts[low], high);
        return Math.Clamp(enough, low + 1, high - 1);
    }
}
