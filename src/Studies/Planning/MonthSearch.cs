using IndexSim.Core;
using IndexSim.Core.Metrics;
using IndexSim.Studies.Running;
using IndexSim.Studies.Sizing;

namespace IndexSim.Studies.Planning;

/// <summary>
/// Chooses the months to simulate: a few that are spread over the period, and then those that close in on the first
/// failure and on the knee. Wear needs no search, since it is a sum over all the months.
/// </summary>
internal sealed class MonthSearch(MonthRunner runner, Scenario point)
{
    // The period is first cut into this many parts.
    private const int Parts = 3;

    // Assumed: the cache holds the hot data while fewer operations than this miss it.
    private const double FewMisses = 0.1;

    // Assumed: the hot data has outgrown the cache once the misses have doubled, and risen by this much.
    private const double KneeRise = 0.05;

    private readonly Growth _growth = point.Growth!;
    private readonly SortedDictionary<int, Sample> _samples = [];
    private int _guesses;

    public IReadOnlyCollection<Sample> Samples => _samples.Values;

    /// <summary>The first month that misses a requirement other than that of wear.</summary>
    public Failure? Failure { get; private set; }

    public int? Knee { get; private set; }

    public void Run(RunOptions options)
    {
        IEnumerable<double> spread = Enumerable.Range(0, Parts + 1).Select(i => (double)i * _growth.LastMonth / Parts);
        int[] months = [.. spread.Concat(_growth.Turns).Select(month => (int)Math.Round(month)).Order()];
        foreach (int[] together in months.Chunk(options.Jobs))
        {
            runner.Prepare(together, options);
            if (together.Any(month => At(month).Phase.Status != Status.Ok))
            {
                break;
            }
        }

        int? failing = First(sample => Cause(sample) is not null, NextForFailure);
        Failure = failing is { } first ? new Failure(first, Cause(At(first))!.Value) : null;
        if (At(0).Phase[Metric.ReadsPerOp] is < FewMisses and var today)
        {
            double past = Math.Max(2 * today, today + KneeRise);
            Knee = First(sample => sample.Phase[Metric.ReadsPerOp] > past);
        }
    }

    private Sample At(int month) => _samples[month] = runner.At(month);

    // Bisects between the first sample that has a property and the one before it.
    private int? First(Func<Sample, bool> holds, Func<int, int, int>? guess = null)
    {
        if (_samples.Values.FirstOrDefault(holds) is not { } found)
        {
            return null;
        }

        int high = (int)found.Month;
        int low = _samples.Keys.LastOrDefault(month => month < high, -1);
        return Bisection.First(low, high, month => holds(At(month)), guess);
    }

    // Space follows the rows so closely that the month after a guess, or the one before it, usually ends the search.
    private int NextForFailure(int low, int high)
    {
        const int MostGuesses = 3;
        var history = new History(_growth, Samples);
        IEnumerable<int> between = Enumerable.Range(low + 1, high - low - 1);
        return _guesses++ < MostGuesses && Cause(At(high)) == FailureCause.Space
            ? between.FirstOrDefault(month => history.Full(month) > point.Requirements.MaxFull, high - 1)
            : (low + high) / 2;
    }

    private FailureCause? Cause(Sample sample)
    {
        Requirements needs = point.Requirements with { Rate = _growth.RateAt(sample.Month), Life = null };
        string? miss = RequirementCheck.FirstMiss(new RequirementCheck(sample.Case.Spec, needs).Findings(sample.Phase));
        return (sample.Phase.Status, miss) switch
        {
            (Status.Unsupported, _) => null,
            (Status.Overloaded, _) => FailureCause.Overload,
            (_, RequirementNames.Latency) => FailureCause.Latency,
            (_, RequirementNames.Memory) => FailureCause.Memory,
            (_, RequirementNames.Space or RequirementNames.SpaceAmp) => FailureCause.Space,
            _ => null,
        };
    }
}
